import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yamlfile import parse_yaml

JSON, YAML = Path("own.json"), Path("own.yaml")
OLD_BREAKS = "\x85\u2028\u2029"
TEXTS = st.text(
    st.sampled_from(f'{OLD_BREAKS}\x7f\x9f\ufeff\uffff😀 \\"\n#<') | st.characters(codec="utf-8")
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXTS,
    lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner),
    max_leaves=10,
)


@settings(derandomize=True, database=None, deadline=None)
@given(VALUES, st.booleans(), st.sampled_from([None, 2, "\t"]))
def test_any_json_reads_back(value, ensure_ascii, indent):
    text = json.dumps([value], ensure_ascii=ensure_ascii, indent=indent)
    assert repr(parse_yaml(text, JSON)) == repr([value])


@pytest.mark.parametrize(
    "text",
    [
        f'["a {OLD_BREAKS} b\x7f\x80\x9f"]',
        r'["\ud83d\ude00", "\\ud83d\\ude00", "a\/b", "\u0000"]',
        '\t{\n\t"a"\n\t:\n\t1\n\t\n}\t\n',
        f'{{"{"k" * 5000}": 1}}',
        "[1e3, 1E+3, -1.5e-3, -0, -0.0, 1e-999, 123456789012345678901234567890]",
        '{"<<": {"a": 1}, "": "true"}',
        "[" * 64 + "]" * 64,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_json_reads_as_a_json_parser_reads_it(text):
    assert repr(parse_yaml(text, Path("OWN.JSON"))) == repr(json.loads(text))


def test_json_knows_its_lines_and_notes_each_repeated_key():
    repeats = []
    text = f'\n{{"a": "{OLD_BREAKS}\\n",\n"b":\n{{"c": 1,\n"\\u0063": 2}},\n"a": 3}}'
    document = parse_yaml(text, JSON, repeats=repeats)
    assert (document.line, document.line_of("b"), document["b"].line) == (2, 3, 4)
    assert list(map(str, repeats)) == [
        "own.json:5: the key 'c' repeats that on line 4",
        "own.json:6: the key 'a' repeats that on line 2",
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "1: the file is empty"),
        ('{"a": 1,\n"a": 2}', "2: the key 'a' repeats"),
        ('{"a": "\x7f",\n"b": 1\n"c": 2}', "3: invalid JSON: Expecting ',' delimiter"),
        ('{\n\t"a": "x"\n\t"b": 2}', "3: invalid JSON: Expecting ',' delimiter"),
        ('# A comment\n{"a": "x"\n"b": 2}', "3: invalid YAML"),
        ('```json\n{"a": 1}\n```', "1: a Markdown fence"),
        ('{\n// A comment\n"a": 1}', "2: a comment must start with #"),
        ("[\n1e999]", "2: this number is too large"),
        (f"[\n{'9' * 5000}]", "2: this number is too large"),
        ('[\n"\\ud83d"]', "2: \\ud83d is half a surrogate pair"),
        ("[\n" * 65 + "]" * 65, "65: nesting is deeper than the limit of 64"),
        ("[" * 100_000, "1: nesting is deeper than the limit of 64"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_bad_json_is_refused_with_its_line(text, said):
    with pytest.raises(FileProblem) as raised:
        parse_yaml(text, JSON)
    assert str(raised.value).startswith(f"own.json:{said}")


def test_json_with_a_comment_and_a_trailing_comma_opens():
    text = '# A comment\n{"a": ["\\ud83d\\ude00", "x\x85y", NaN,], b: 1,}'
    assert parse_yaml(text, JSON) == {"a": ["😀", "x\x85y", "NaN"], "b": 1}


@pytest.mark.parametrize("character", OLD_BREAKS)
@pytest.mark.parametrize("form", ["{}", "'{}'", '"{}"', "|-\n  {}", ">-\n  {}"])
def test_an_old_line_break_is_text_in_yaml(character, form):
    text = f"a {character} b{character}c"
    document = parse_yaml(f"# {text}: 1\n{text}: {form.format(text)}\nlast: 1", YAML)
    assert document == {text: text, "last": 1}
    assert document.line_of("last") == 3 + form.count("\n")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('["\x85", "\U00010000", "\\U00010001"]', ["\x85", "\U00010000", "\U00010001"]),
        ("a: 1\u2028\nb: c \x85\n", {"a": 1, "b": "c"}),
        ("# A comment\x85a: 1\x85b: [2]\x85", {"a": 1, "b": [2]}),
    ],
)
def test_an_old_line_break_spoils_nothing_around_it(text, value):
    assert parse_yaml(text, YAML) == value


@pytest.mark.parametrize("blank", ["\t", "  \t", "\t  ", "      \t\t "])
def test_a_blank_line_with_a_tab_reads_like_an_empty_one(blank):
    text = "\na:\n\n  - b\n\n    c\n\n  - 'd\n\n    e'\n\nf: [1,\n\n  2]\n\ng: 1\n"
    tabbed = "\n".join(line or blank for line in text.split("\n"))
    assert parse_yaml(tabbed, YAML) == parse_yaml(text, YAML)
    assert parse_yaml(tabbed, YAML).line_of("g") == 16


@pytest.mark.parametrize(
    ("scalar", "value"),
    [
        ("|\n    a\n    \t\n    b", "a\n\t\nb\n"),
        ("|\n    a\n\t\n  \t\n    b", "a\n\n\nb\n"),
        ("|\n    a\n     \t\n\t", "a\n \t\n"),
        (">\n    a\n    \t\n    b\n\t\n    c", "a\n\t\nb\nc\n"),
        (">- # A comment\n    \t\n    a", "\t\na"),
        ("|1+\n   \t\n    a\n\t", "\t\n a\n\n"),
        ("|\n\t", ""),
    ],
)
@pytest.mark.parametrize("end", ["", "\n  other: 1"])
def test_a_tab_in_the_text_of_a_block_scalar_is_kept(scalar, value, end):
    assert parse_yaml(f"\t\n- é: {scalar}{end or chr(10)}", YAML)[0]["é"] == value


def test_a_mistake_after_a_blank_line_with_a_tab_is_the_one_that_is_named():
    with pytest.raises(FileProblem, match=r"own\.yaml:4: a tab is used to indent"):
        parse_yaml("a: []\n\t\nb:\n\t- c\n", YAML)
