"""The adapters that `quorumkit new` writes: a finished example, or a stub for any profile."""

import json
import re
import shlex
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import jinja2

from quorumkit._kit.authoring.go_types import GoTypes
from quorumkit._kit.authoring.stubs import Names, operations_of
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.paths import EXAMPLES
from quorumkit._kit.report.display import printable
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports.inprocess import claimable_features


class Language(NamedTuple):
    endings: tuple[str, ...]
    example: Path
    template: str
    runner: tuple[str, ...]
    """The command that runs a file."""
    options: tuple[str, ...] = ()
    """What else `quorumkit run` needs."""


LANGUAGES = {
    "python": Language(
        (".py",), EXAMPLES / "threshold-python/adapter.py", "stub.py.jinja", ("python3",)
    ),
    "javascript": Language(
        (".js", ".cjs", ".mjs"), EXAMPLES / "threshold-js/adapter.cjs", "stub.js.jinja", ("node",)
    ),
    # The first `go run` on a machine also compiles the standard library.
    "go": Language(
        (".go",),
        EXAMPLES / "threshold-go/adapter.go",
        "stub.go.jinja",
        ("go", "run"),
        ("--timeout", "60"),
    ),
}
_BY_ENDING = {ending: name for name, each in LANGUAGES.items() for ending in each.endings}


class AdapterFile(NamedTuple):
    path: Path
    language: Language

    @classmethod
    def named(cls, path: Path | None, language: str | None) -> Self:
        """The file that these arguments mean. A path with no ending is a folder."""
        if path is None or not path.suffix or path.is_dir():
            chosen = LANGUAGES[language or "python"]
            return cls((path or Path()) / chosen.example.name, chosen)
        implied = _BY_ENDING.get(path.suffix)
        if implied is None:
            raise BadUsage(
                f"{path}: there is no adapter for the ending {path.suffix}, only for "
                f"{', '.join(_BY_ENDING)}; nothing was written. For another language, translate "
                "one of those."
            )
        if language not in (None, implied):
            raise BadUsage(
                f"{path}: the ending {path.suffix} means {implied}, and --language says "
                f"{language}; nothing was written"
            )
        if re.fullmatch(r"[^\w].*\.go|_.*\.go|.*_test\.go", path.name):
            raise BadUsage(f"{path}: Go does not run a file of that name; nothing was written")
        return cls(path, LANGUAGES[implied])

    def command(self, *, is_stub: bool) -> list[str]:
        """The command that tests this adapter."""
        path = f"./{self.path}" if str(self.path).startswith("-") else str(self.path)
        is_importable = self.path.suffix == ".py" and "." not in self.path.stem
        if is_importable and not is_stub:
            return ["quorumkit", "run", "--python", f"{path}:ThresholdAdapter"]
        runner, options = self.language.runner, self.language.options
        return ["quorumkit", "run", "--exec", shlex.join([*runner, path]), *options]

    def finished(self) -> str:
        example = self.language.example
        text = example.read_text(encoding="utf-8").replace(example.name, self._name_in_comments)
        return text.replace(example.parent.name, "my-implementation")

    def stub(self, suite: Suite) -> str:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: printable(str(value)),
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        # A JSON string is also a string literal in each of the languages.
        environment.filters["quoted"] = partial(json.dumps, ensure_ascii=False)
        return environment.get_template(self.language.template).render(
            file=self._name_in_comments,
            profile=suite.profile,
            spec=" --spec DIR" if suite.folder else "",
            features=claimable_features(suite.profile),
            operations=operations_of(suite),
            Names=Names,
            GoTypes=GoTypes,
        )

    @property
    def _name_in_comments(self) -> str:
        """The file's name, unless it would need quoting there."""
        is_plain = re.fullmatch(r"\w[\w.-]*", self.path.name)
        return self.path.name if is_plain else self.language.example.name
