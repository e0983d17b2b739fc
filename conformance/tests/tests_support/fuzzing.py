"""Strategies that damage a valid document, which reaches further than random bytes do."""

from hypothesis import strategies as st

_TOKENS = [
    *(bytes([byte]) for byte in b"[]{}:,\"'\\\n\t -#&*!|>%?\x00\xff"),
    *(b"\n---\n", b"<<: ", b"*a", b"&a ", b"${x}", b"$for", b"$not", b"null", b"1e999", b"\\ud800"),
]

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3)
    ),
    max_leaves=6,
)


@st.composite
def damaged(draw, document):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(document) + 1)))
        end = start + draw(st.integers(0, 12))
        document = document[:start] + draw(st.sampled_from([b"", *_TOKENS])) + document[end:]
    return document


@st.composite
def with_a_part_replaced(draw, value, others=json_values):
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 7)) == 7:
        return draw(others)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = draw(with_a_part_replaced(value[key], others))
    return copy
