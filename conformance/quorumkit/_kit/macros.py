"""Expands the repetition in a fixture: `${name}`, `$for`, `$splice` and `$repeat`."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from msgspec import Struct

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yamlfile import MAX_DEPTH, Located
from quorumkit._kit.errors import nearest, unknown

MAX_VALUES = 1_000_000
"""How many values repetition may make in one file. Text counts once for each 64 characters."""

_CHARACTERS_IN_A_VALUE = 64
_COST_OF_A_GUESS = 20
"""In values. It keeps a misspelt variable in a long loop from taking minutes."""

MACRO = re.compile(r"\$(for|splice|repeat)\b")
_VARIABLE = re.compile(r"\$\{([\w-]+)\}")

_Variables: TypeAlias = Mapping[str, Any]


class _Template(Struct, frozen=True):
    """How to expand one written value. Rows and loops expand the same value many times."""

    fill: Callable[[_Variables], Any]
    size: int = 1
    """How many values it makes, without those that depend on the variables."""
    is_fixed: bool = False
    """It has nothing to expand."""
    is_spread: bool = False
    """It gives several elements of the list that holds it."""


def _fixed(value: Any, size: int = 1) -> _Template:
    return _Template(lambda variables: value, size, is_fixed=True)


class Expander:
    """Expands the values of one file. It adds to `problems` what it can read past.

    It raises `FileProblem` for the rest.
    """

    def __init__(self, path: Path, problems: list[FileProblem]) -> None:
        self._path = path
        self._problems = problems
        self._values = 0
        # By id and line. Holding the value keeps its id unique.
        self._templates: dict[tuple[int, int], tuple[Any, _Template]] = {}

    @property
    def is_spent(self) -> bool:
        """Whether the file is past its limit, so that nothing more can be expanded."""
        return self._values > MAX_VALUES

    def close(self) -> None:
        """Lets go of the document. The templates refer to the expander, so they would keep it."""
        self._templates.clear()

    def expand(self, value: Any, variables: _Variables, line: int) -> Any:
        """What has nothing to expand is not copied, so the result may share parts with `value`."""
        template = self._template(value, line)
        self._spend(template.size, line)
        made = template.fill(variables)
        self._spend(0, line)
        return made

    def _template(self, value: Any, line: int) -> _Template:
        if type(value) is Located:
            line = value.line
        elif type(value) is not list and (type(value) is not str or "${" not in value):
            return _fixed(value)
        if (key := (id(value), line)) not in self._templates:
            self._templates[key] = value, self._new_template(value, line)
        return self._templates[key][1]

    def _new_template(self, value: Any, line: int) -> _Template:
        if type(value) is str:
            return self._text(value, line)
        return self._list(value, line) if type(value) is list else self._mapping(value, line)

    def _text(self, text: str, line: int) -> _Template:
        pieces = _VARIABLE.split(text)
        names, form = pieces[1::2], "%s".join(plain.replace("%", "%%") for plain in pieces[::2])

        def fill(variables: _Variables) -> Any:
            if not variables:
                return text
            if form == "%s":
                return self._lookup(names[0], variables, line)
            self._values += len(text) // _CHARACTERS_IN_A_VALUE
            return form % tuple([self._lookup(name, variables, line) for name in names])

        return _Template(fill)

    def _list(self, elements: list[Any], line: int) -> _Template:
        parts = [self._element(element, line) for element in elements]
        size = 1 + sum(part.size for part in parts)
        if all(part.is_fixed for part in parts):
            return _fixed(elements, size)

        def fill(variables: _Variables) -> list[Any]:
            made: list[Any] = []
            for part in parts:
                made += part.fill(variables) if part.is_spread else (part.fill(variables),)
            return made

        return _Template(fill, size)

    def _element(self, value: Any, line: int) -> _Template:
        if type(value) is Located and ("$for" in value or "$splice" in value):
            fill = self._loop if "$for" in value else self._splice
            return _Template(partial(fill, value), 0, is_spread=True)
        return self._template(value, line)

    def _mapping(self, mapping: Located, line: int) -> _Template:
        if "$repeat" in mapping:
            return _Template(partial(self._repeat, mapping))
        if "$for" in mapping or "$splice" in mapping:
            return _Template(partial(self._refuse_outside_a_list, mapping))
        size, fills = 1, []
        for key, value in mapping.items():
            if type(value) is str and "${" not in value:  # Most are, and a call for each is slow.
                size += 1
                continue
            part = self._template(value, mapping.line_of(key))
            size += part.size
            fills += [] if part.is_fixed else [(key, part.fill)]
        has_variable_key = "${" in "".join(mapping)
        if not (fills or has_variable_key):
            return _fixed(mapping, size)

        def fill(variables: _Variables) -> Located:
            made = Located(mapping)
            for key, fill_part in fills:
                made[key] = fill_part(variables)
            if has_variable_key:
                keys = (self._template(key, mapping.line_of(key)).fill(variables) for key in made)
                made = Located(zip(map(str, keys), made.values(), strict=True))
            made.line, made.lines = line, mapping.lines
            return made

        return _Template(fill, size)

    def _lookup(self, name: str, variables: _Variables, line: int) -> Any:
        value = variables.get(name)
        if type(value) is int or (type(value) is str and len(value) < _CHARACTERS_IN_A_VALUE):
            self._values += 1  # Most values are these, and `_weigh` is slow.
            return value
        if name not in variables:
            problem = FileProblem(self._path, line, unknown("variable", name, variables))
            self._spend(_COST_OF_A_GUESS * len(variables), line)
            if (meant := nearest(name, variables)) is None:
                raise problem
            self._problems.append(problem)
            name = meant
        self._weigh(variables[name], line, 0)
        return variables[name]

    def _refuse_outside_a_list(self, macro: Located, variables: _Variables) -> NoReturn:
        raise FileProblem(self._path, macro.line, "`$for` and `$splice` stand only in a list")

    def _splice(self, macro: Located, variables: _Variables) -> Any:
        return self._arguments(macro, variables, {"$splice": list})[0]

    def _loop(self, loop: Located, variables: _Variables) -> list[Any]:
        values: Iterable[Any]
        if "in" in loop:
            name, values = self._arguments(loop, variables, {"$for": str, "in": list}, "give")
        else:
            kinds = {"$for": str, "from": int, "to": int}
            name, first, last = self._arguments(loop, variables, kinds, "give")
            if last - first > MAX_VALUES:
                self._spend(last - first, loop.line)
            values = range(first, last + 1)
        give, inner = self._element(loop["give"], loop.line), dict(variables)
        made: list[Any] = []
        for inner[name] in values:
            self._spend(1 + give.size, loop.line)
            made += give.fill(inner) if give.is_spread else (give.fill(inner),)
        return made

    def _repeat(self, macro: Located, variables: _Variables) -> str:
        text, times = self._arguments(macro, variables, {"$repeat": str, "times": int})
        self._spend(max(len(text), 1) * abs(times) // _CHARACTERS_IN_A_VALUE, macro.line)
        return str(text * times)

    def _arguments(
        self, macro: Located, variables: _Variables, kinds: Mapping[str, type], *others: str
    ) -> list[Any]:
        if macro.keys() == {*kinds, *others}:
            values = [self.expand(macro[key], variables, macro.line) for key in kinds]
            if list(map(type, values)) == list(kinds.values()):
                return values
        words = {str: "TEXT", int: "INTEGER", list: "LIST"}
        form = [f"{key}: {words[kind]}" for key, kind in kinds.items()]
        form += [f"{key}: VALUE" for key in others]
        raise FileProblem(self._path, macro.line, f"write this as {{{', '.join(form)}}}")

    def _weigh(self, value: Any, line: int, depth: int) -> None:
        self._spend(1 + (len(value) // _CHARACTERS_IN_A_VALUE if type(value) is str else 0), line)
        if depth > MAX_DEPTH:
            cause = f"nesting is deeper than the limit of {MAX_DEPTH} levels"
            raise FileProblem(self._path, line, cause)
        if isinstance(value, (dict, list)):
            for part in value.values() if isinstance(value, dict) else value:
                self._weigh(part, line, depth + 1)

    def _spend(self, values: int, line: int) -> None:
        """Counts these values, and checks the limit for all that have been counted."""
        self._values += values
        if self._values > MAX_VALUES:
            cause = f"repetition expands past the limit of {MAX_VALUES:,} values"
            raise FileProblem(self._path, line, cause)
