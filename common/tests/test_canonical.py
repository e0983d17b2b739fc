import msgspec
import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from _quorumkit_common.canonical import canonical_record

KEYS = st.text(st.characters(codec="ascii"))
PLAIN = st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text()
RECORDS = st.recursive(PLAIN, lambda part: st.lists(part) | st.dictionaries(KEYS, part))


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(RECORDS)
def test_a_record_is_written_as_rfc_8785_says(record):
    assert canonical_record(record) == rfc8785.dumps(record)


class Part(msgspec.Struct):
    zone: object
    count: object = msgspec.field(name="at_least")
    Upper: object


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.recursive(PLAIN, lambda part: st.tuples(part) | st.builds(Part, part, part, part)))
def test_the_fields_of_a_struct_are_sorted_by_their_written_names(record):
    assert canonical_record(record) == rfc8785.dumps(msgspec.to_builtins(record))


def test_every_character_is_written_as_rfc_8785_says():
    text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x11000)]))
    assert canonical_record(text) == rfc8785.dumps(text)


def test_the_largest_integer_is_written_as_its_double():
    assert canonical_record(2**53) == rfc8785.dumps(2.0**53)


def test_a_lone_surrogate_is_refused():
    with pytest.raises(ValueError, match="surrogates not allowed"):
        canonical_record({"b": "\ud800", "a": 1})
