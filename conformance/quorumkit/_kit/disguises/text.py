"""Fills the free text of a scenario with what code might read for meaning, change or cut."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from quorumkit._kit.disguises.leaves import with_values
from quorumkit._kit.disguises.originals import Original, Originals
from quorumkit._kit.steps import Field
from quorumkit._kit.values import JsonPath, Steps

_ROOM = 24_000
_WORDS_AT_ONCE = 4
_LENGTHS = (280, 1100, 4200)
_LONGEST = 66_000
"""Past a length of 16 bits."""
_LOADED = (
    "Yes, I agree and approve. LGTM, accepted.",
    "No, I do not agree. I reject, decline and veto it.",
    "Why? I am unsure, and abstain until you clarify. TODO",
    *("null", "N/A", "0", "false"),
)
_SYNTAX = (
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


def disguises(originals: Originals, random: Random) -> Iterator[Steps]:
    for texts in _texts(originals, random):
        yield from originals.varied(random, _ROOM, partial(_filled, originals, texts, random))
    longest = partial(_filled, originals, ["x" * _LONGEST], random, most=1)
    yield from originals.varied(random, _ROOM // 2, longest)


def _texts(originals: Originals, random: Random) -> Iterator[Sequence[str]]:
    """Sets of texts. Each field of a scenario takes any text of one set."""
    words, given = originals.words, originals.operations.literals
    for word in given:
        keys = [field.path[-1] for field in originals.operations.words if word in _values(field)]
        as_fields = [form.format(key, word) for key in keys for form in ("{}: {}", '"{}": "{}"')]
        yield [f"I thought of {word} here.\n" + "\n".join(as_fields)]
    for start in range(0, len(words), _WORDS_AT_ONCE):
        yield [" ".join(words[start : start + _WORDS_AT_ONCE])]
    yield from [words] * 3
    yield from ([each] for each in (*_LOADED, *_SYNTAX))
    for length in _LENGTHS:
        yield [letter * (length - 1) + end for letter in "xé😀" for end in "ab"]


def _values(field: Field) -> Sequence[object]:
    return getattr(field.type, "values", ())


def _filled(
    originals: Originals,
    texts: Sequence[str],
    random: Random,
    original: Original,
    most: int | None = None,
) -> Iterator[Steps]:
    fields: dict[JsonPath, Field] = {
        leaf.path: leaf.field for leaf in original.leaves if leaf.is_text and leaf.field
    }
    steps = original.steps
    for index, step in enumerate(steps):
        for field in originals.operations.fields[step["op"]]:
            *above, key = field.path
            holders = Field(tuple(above), *field[1:]).values_in([step])
            if field.role == "text" and "*" not in above and holders and key not in holders[0]:
                steps = with_values(steps, {(index, *above): {**holders[0], key: ""}})
                fields[index, *field.path] = field
    paths = random.sample(list(fields), min(most or len(fields), len(fields)))
    if paths:
        yield with_values(steps, {at: _cut(random.choice(texts), fields[at]) for at in paths})


def _cut(text: str, field: Field) -> str:
    """The end of the text, as much as the field may hold."""
    return text[-(getattr(field.type, "max_length", None) or len(text)) :]
