"""An arbiter as a command: the files that a step becomes, and the result that its output gives."""

import contextlib
import io
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yaml_writer import yaml_for_programs
from _quorumkit_common.yamlfile import parse_yaml
from quorumkit._kit.transports.command import CommandRun
from quorumkit._kit.values import replaced
from quorumkit.plugin import Choices, Result, Step, without
from quorumkit.profiles.gate.scope import ascii_lower
from quorumkit.profiles.gate.steps import DEFAULT_ROLES, vote

_SEED = "# An idea\n\nLet people export their reports.\n"
_SYNTAX_ERROR = "broken: [never closed\n"
_PREFIX = "stand-in-"
_PLAIN = re.compile(rf"(?!(?i:{_PREFIX}|(true|false|null)$))[A-Za-z][A-Za-z0-9-]{{0,40}}")


@contextlib.contextmanager
def laid_out(step: Step) -> Iterator[tuple[Path, list[str]]]:
    """Writes a step's files to a new directory, and gives that and the options that name them."""
    files, options = _layout(_renamed(step))
    with tempfile.TemporaryDirectory(prefix="quorumkit-gate-") as name:
        directory = Path(name).absolute()
        for path, text in files.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_bytes(text.encode())
        yield directory, options


def _layout(step: Step) -> tuple[dict[str, str], list[str]]:
    roster, files = _roster(step)
    texts = {
        "votes.yaml": yaml_for_programs(step["votes"]),
        "roster.yaml": yaml_for_programs({"roster": roster}),
        # A command may refuse a gate file with no knob, and leaving it out means the same.
        **({"gate.yaml": yaml_for_programs({"gate": step["gate"]})} if step.get("gate") else {}),
        "seed.md": step.get("seed", _SEED),
    }
    options = []
    for name, text in texts.items():
        path = PurePosixPath(step.get("folder", ""), name)
        if step.get("omit") != path.stem:
            options += [f"--{path.stem}", str(path)]
        if step.get("delete") != path.stem:
            files[str(path)] = text + _SYNTAX_ERROR if step.get("garble") == path.stem else text
    return files, options


def _roster(step: Step) -> tuple[list[dict[str, str]], dict[str, str]]:
    """The entries with their paths, and the role files. Any damage is to the last of those."""
    entries = [dict(entry) for entry in step["roster"]]
    own = [entry for entry in entries if entry["name"] not in DEFAULT_ROLES]
    files = {}
    for seat, entry in enumerate(own, 1):
        # A folder each, since two entries may share a name.
        entry["path"] = f"roles/{seat}/{entry['name']}.md"
        is_last = seat == len(own)
        if not (is_last and step.get("delete") == "role"):
            lacking = step.get("role_file_lacks") if is_last else None
            files[entry["path"]] = _role_file(entry["name"], entry["group"], lacking)
    return entries, files


def _role_file(name: str, group: str, lacking: str | None) -> str:
    parts = {
        "name": f"**Name:** {name}\n",
        "group": f"**Group:** {group}\n",
        "version": "**Output Schema Version:** 1\n",
        "prompt": "\n## Role Prompt\n\nJudge the idea from where you stand.\n",
        "example": f"\n## Example Vote\n\n```yaml\n{yaml_for_programs([vote(name)])}```\n",
    }
    return "".join(text for part, text in parts.items() if part != lacking)


def _stand_ins(step: Step) -> dict[str, str]:
    """Plain names for those that a file name, Markdown or YAML could change.

    Names are opaque, so the verdict is the same. Two that differ only in case still do.
    """
    names = [entry["name"] for entry in step["roster"]]
    names += [vote["role"] for vote in step["votes"] if isinstance(vote, dict) and "role" in vote]
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        if not _PLAIN.fullmatch(name):
            spellings.setdefault(ascii_lower(name), []).append(name)
    return {
        name: f"{_PREFIX}{number}" + ("X" * capitals).ljust(len(alike) - 1, "x")
        for number, alike in enumerate(spellings.values(), 1)
        for capitals, name in enumerate(alike)
    }


def _renamed(step: Step) -> Step:
    names = _stand_ins(step)

    def rename(part: object, key: str) -> object:
        if isinstance(part, dict) and part.get(key) in names:
            return {**part, key: names[part[key]]}
        return part

    return {
        **step,
        "roster": [rename(entry, "name") for entry in step["roster"]],
        "votes": [rename(vote, "role") for vote in step["votes"]],
    }


def _printed_mapping(run: CommandRun, step: Step) -> Result | None:
    """Standard output, if it is one YAML mapping, with each role under its name in the step."""
    try:
        document = parse_yaml(run.stdout.decode("utf-8-sig"), Path("standard output"))
    except (FileProblem, UnicodeDecodeError):
        return None
    names = {stand_in: name for name, stand_in in _stand_ins(step).items()}
    return replaced(document, names) if isinstance(document, dict) else None


def printed_verdict(run: CommandRun, step: Step) -> Result | None:
    """The result of `verdict`, if one was printed. No key of it can make it a refusal."""
    mapping = without(_printed_mapping(run, step) or {}, "error")
    return mapping if "verdict" in mapping else None


def command_result(step: Step, runs: Sequence[CommandRun]) -> Result:
    """The result of the operation `command`."""
    first = runs[0]
    mapping = _printed_mapping(first, step)
    return {
        "status": first.status,
        "silent": not first.stdout,
        "keys": None if mapping is None else sorted(mapping),
        "output": mapping,
        "stderr_lines": sum(bool(line.strip()) for line in first.stderr.split("\n")),
        "identical": all(run.stdout == first.stdout for run in runs),
    }


def reference_result(step: Step, choices: Choices) -> Result:
    """Answers the operation `command` with the reference's own command, in this process."""
    declared = [f"--choice={name}={value}" for name, value in choices.items()]
    with laid_out(step) as (directory, options), contextlib.chdir(directory):
        arguments = ["consilium", "verdict", *declared, *options]
        return command_result(step, [_run_reference(arguments) for _ in range(step.get("runs", 1))])


def _run_reference(arguments: list[str]) -> CommandRun:
    from quorumkit_reference.cli import main

    output, errors = io.BytesIO(), io.BytesIO()
    stdout, stderr = (io.TextIOWrapper(b, "utf-8", write_through=True) for b in (output, errors))
    try:
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
            main(arguments)
    except SystemExit as ending:
        return CommandRun(int(ending.code or 0), output.getvalue(), errors.getvalue().decode())
