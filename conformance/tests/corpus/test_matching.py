import pytest

from quorumkit._kit.matching import difference, parse_path, select
from quorumkit.plugin import ABSENT, Shape, fields

PLAIN = Shape()
NEAR = Shape(tolerance=1e-9)
EXACT = Shape(exact=True)


@pytest.mark.parametrize(
    ("expected", "actual", "shape", "matches"),
    [
        (2, 2.0, PLAIN, True),
        ({"$one_of": ["a", "b"]}, "b", PLAIN, True),
        ({"$one_of": ["a", "b"]}, "c", PLAIN, False),
        ({"$one_of": [0, None]}, False, PLAIN, False),
        ({"$one_of": [0.3]}, 0.1 + 0.2, NEAR, True),
        ({"a": {"$one_of": [1, None]}}, {}, PLAIN, False),
        ({"a": {"$one_of": [1, {"$absent": True}]}}, {}, PLAIN, True),
        (1, True, PLAIN, False),
        (False, 0, PLAIN, False),
        (True, "true", PLAIN, False),
        (0.3, 0.1 + 0.2, PLAIN, False),
        (0.3, 0.1 + 0.2, NEAR, True),
        (0, 2e-9, NEAR, False),
        (1e6, 1e6 + 1e-4, NEAR, True),
        (1e6, 1e6 + 1e-2, NEAR, False),
        (1.5, 10**400, NEAR, False),
        ({"a": 1}, {"a": 1, "b": 2}, PLAIN, True),
        ({"a": 1}, {"a": 1, "b": 2}, EXACT, False),
        ({"a": {}}, {"a": {"b": 2}}, EXACT, True),
        ({"a": None}, {}, PLAIN, False),
        ({"a": ABSENT}, {"a": None}, PLAIN, False),
        ([1, 2], [2, 1], PLAIN, False),
        ([1], [1, 1], PLAIN, False),
        ([], {}, PLAIN, False),
        ({"a": {"$absent": True}}, {}, PLAIN, True),
        ({"a": {"$present": True}}, {"a": None}, PLAIN, True),
        ({"a": {"$present": True}}, {}, PLAIN, False),
        ({"$length": 2}, [0, 0], PLAIN, True),
        ({"$length": 2}, "ab", PLAIN, False),
        ({"$contains": {"a": 1}}, [{}, {"a": 1}], PLAIN, True),
        ({"$contains": 1}, [True], PLAIN, False),
        ({"a": {"$not": 1}}, {"a": 2}, PLAIN, True),
        ({"a": {"$not": 1}}, {}, PLAIN, False),
    ],
)
def test_values_are_compared_as_the_protocol_says(expected, actual, shape, matches):
    assert (difference(expected, actual, shape) is None) is matches


def test_a_difference_leads_to_the_first_element_that_differs():
    found = difference({"s": [{"a": 1}, {"a": 2}]}, {"s": [{"a": 1}]}, PLAIN)
    assert found == (("s", 1), {"a": 2}, ABSENT)


@pytest.mark.parametrize(
    ("path", "part"),
    [
        ("s.0.a", 1),
        ("s.-1", {}),
        ("s.*.a", [1, None]),
        ("s.2", ABSENT),
        ("m.7", "x"),
        ("s.a", ABSENT),
    ],
)
def test_a_path_selects_a_part(path, part):
    assert select({"s": [{"a": 1}, {}], "m": {"7": "x"}}, parse_path(path), PLAIN)[0] == part


def test_a_selected_part_keeps_its_tolerance():
    shape = fields(s=Shape(each=fields(a=NEAR)))
    assert difference([0.3], *select({"s": [{"a": 0.1 + 0.2}]}, ("s", "*", "a"), shape)) is None
