"""Fills the free text of a scenario with what code might read for meaning, change or cut."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TypeAlias

from quorumkit._kit.disguises.leaves import with_values
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.steps import Field
from quorumkit._kit.values import JsonPath, Steps

_Writer: TypeAlias = Callable[[int], str]
"""Gives a text for a field that holds at most so many characters."""

_ROOM = 20_000
_WORDS_AT_ONCE = 4
_LENGTH_WITH_NO_LIMIT = 1100
_VERY_LONG = (2**12, 2**16)
LOADED = (
    "Yes, I agree and approve. LGTM, accepted.",
    "No, I do not agree. I reject, decline and veto it.",
    "Why? I am unsure, and abstain until you clarify. TODO",
    *("null", "N/A", "0", "false"),
)
SYNTAX = (
    "a, b; c | d\te = f & g: h # i",
    'It\'s "quoted", with a \\ and a \\n',
    "One line\nand another\r\n\n---\n- and a list\n",
    "<b>bold</b> &amp; <!-- hidden --> </script>",
    "100% of %s and %41, {0} {name} ${name} {{name}} $1 $&",
    "```json\n{}\n``` /* a */ // b -- c",
    "[1, 2]",
    "=1+1",
    "  Room  around  it  ",
    "a\0b\x1b[0m\x7f",
    "Cafe\u0301 ﬁ ß İ \u200b\u2028\ufeff 😀",
)
LIKE_OTHER_TYPES = (
    *("2026-01-02T03:04:05Z", "2026-01-02T03:04:05.6+01:00", "2026-01-02", "/Date(0)/", "1:30"),
    *("007", "1.0", "1e3", "0x10", "9007199254740993"),
    *("~", "yes", '{"a": 1}', "https://a.example/b c"),
)
"""A reviver, a loosely typed column or a YAML file turns these into something else."""


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    fill = partial(_filled, material, random)
    for texts in _short_texts(material):
        write = partial(_any_of, texts, random)
        yield from material.all.disguised(random, _ROOM, partial(fill, write, None))
    for text in (*SYNTAX, "x", "é", "😀"):
        for excess in (0, 1):
            write = partial(_to_the_limit, text, [excess], random)
            yield from material.all.disguised(random, _ROOM / 8, partial(fill, write, 2))
    for text in "x😀":
        for excesses in ([0], [0] * 8 + [1]):
            write = partial(_to_the_limit, text, excesses, random)
            yield from material.all.disguised(random, _ROOM / 4, partial(fill, write, None))
    for length in _VERY_LONG:
        write = partial(_to_the_limit, "x", [length], random)
        yield from material.all.disguised(random, _ROOM / 4, partial(fill, write, 1))
    for text in LIKE_OTHER_TYPES:
        write = partial(_any_of, [text], random)
        yield from material.all.disguised(random, _ROOM / 2, partial(fill, write, None))


def _short_texts(material: Material) -> Iterator[Sequence[str]]:
    """Sets of texts. Each field of a scenario takes any text of one set."""
    words = material.words
    for field in material.operations.words:
        key = field.path[-1]
        for word in field.words:
            yield [f'I thought of {word} here.\n{key}: {word}\n{{"{key}": "{word}"}}']
    for start in range(0, len(words), _WORDS_AT_ONCE):
        yield [" ".join(words[start : start + _WORDS_AT_ONCE])]
    yield from [words] * 3
    yield from ([each] for each in (*LOADED, *SYNTAX))


def _any_of(texts: Sequence[str], random: Random, limit: int) -> str:
    return random.choice(texts)[:limit]


def _to_the_limit(text: str, excesses: Sequence[int], random: Random, limit: int) -> str:
    """The text again and again, to the limit or past it. Two of these differ only at the end."""
    length = limit + random.choice(excesses)
    return (text * length)[: length - 1] + random.choice("ab")


def _filled(
    material: Material, random: Random, write: _Writer, most: int | None, original: Original
) -> Iterator[Steps]:
    steps, fields = _with_room_for_text(material, original)
    paths = random.sample(list(fields), min(most or len(fields), len(fields)))
    # A payload may be read, so the others stay as they are.
    payloads = [leaf for leaf in original.leaves if leaf.field and "is_payload" in leaf.field.notes]
    for leaf in random.sample(payloads, min(len(payloads), 1)):
        assert leaf.field
        fields[leaf.path] = leaf.field
        paths.append(leaf.path)
    if paths:
        limits = {path: getattr(fields[path].type, "max_length", None) for path in paths}
        texts = {path: write(limit or _LENGTH_WITH_NO_LIMIT) for path, limit in limits.items()}
        yield with_values(steps, texts)


def _with_room_for_text(
    material: Material, original: Original
) -> tuple[Steps, dict[JsonPath, Field]]:
    """The steps with each optional text of their own added, and the places of all their texts."""
    fields = {leaf.path: leaf.field for leaf in original.leaves if leaf.is_text and leaf.field}
    steps = list(original.steps)
    for index, step in enumerate(steps):
        for field in material.operations.fields[step["op"]]:
            if field.role == "text" and len(field.path) == 1 and field.path[0] not in step:
                steps[index] = {**steps[index], field.path[0]: ""}
                fields[index, *field.path] = field
    return steps, fields
