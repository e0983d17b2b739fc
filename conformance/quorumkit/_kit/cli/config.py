"""Settings from `quorumkit.toml`, or from `[tool.quorumkit]` in `pyproject.toml`."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import click

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import left_by_pasting, read_text
from quorumkit._kit.errors import unknown


class SettingsFile(NamedTuple):
    path: Path
    text: str
    table: Any
    start: int
    """Where the table begins in the text."""


def find_settings(folder: Path) -> SettingsFile | None:
    """The settings in this folder, if it has any. Raises `FileProblem`."""
    own, shared = folder / "quorumkit.toml", folder / "pyproject.toml"
    if own.is_file():
        return SettingsFile(own, text := read_text(own), _parsed(text, own), 0)
    if shared.is_file() and "quorumkit" in (text := read_text(shared)):
        tools = _parsed(text, shared).get("tool")
        if isinstance(tools, dict) and "quorumkit" in tools:
            start = max(text.find("[tool.quorumkit"), 0)
            return SettingsFile(shared, text, tools["quorumkit"], start)
    return None


def read_config(folder: Path, run: click.Command) -> dict[str, Any]:
    """Defaults for the options of `run`, by parameter name. Raises `FileProblem`."""
    found = find_settings(folder)
    if found and not isinstance(found.table, dict):
        raise FileProblem(found.path, None, "`tool.quorumkit` must be a table")
    return _defaults(found, run) if found else {}


def _parsed(text: str, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        problem = FileProblem(path, line, f"invalid TOML: {error}")
        raise left_by_pasting(text, path) or problem from None


def _defaults(settings: SettingsFile, run: click.Command) -> dict[str, Any]:
    path, text, table, start = settings
    options = {
        option.opts[0].removeprefix("--"): option
        for option in run.params
        if isinstance(option, click.Option)
    }
    defaults = {}
    for key, value in table.items():
        found = re.compile(rf"^[^#\n]*?{re.escape(key)}[\"']?\s*[=.\]]", re.M).search(text, start)
        line = text.count("\n", 0, found.start()) + 1 if found else None
        option = options.get(key.replace("_", "-"))
        if option is None:
            raise FileProblem(path, line, unknown("setting", key, options))
        try:
            defaults[str(option.name)] = _checked(option, value, run)
        except click.BadParameter as error:
            raise FileProblem(path, line, f"`{key}`: {error.message}") from None
    return defaults


def _checked(option: click.Option, value: Any, run: click.Command) -> Any:
    if option.multiple and isinstance(value, dict) and option.name == "choice":
        value = [f"{name}={chosen}" for name, chosen in value.items()]
    values = value if option.multiple and isinstance(value, list) else [value]
    kinds: tuple[type, ...] = (str,)
    wanted = "text, or a list of it" if option.multiple else "text"
    if option.is_flag:
        kinds, wanted = (bool,), "true or false"
    elif isinstance(option.type, click.IntRange):
        kinds, wanted = (int,), "a whole number"
    elif isinstance(option.type, click.FloatRange):
        kinds, wanted = (int, float), "a number"
    for each in values:
        if type(each) not in kinds:
            raise click.BadParameter(f"must be {wanted}")
        option.type.convert(each, None, None)
        if option.callback:
            option.callback(click.Context(run), option, each)
    return values if option.multiple else value
