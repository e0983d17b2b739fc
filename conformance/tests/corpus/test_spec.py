from pathlib import Path

import pytest
from hypothesis import given, settings

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.spec import requirements_in
from tests_support.fuzzing import damaged

SPEC = """\
# Profile

- **ABC-1** (MUST; features `a`, `b`; choice `c: d`) The first
  goes on.

  | and has | a table |

- **ABC-2** (SHOULD) The second.

```
- **ABC-3** (MUST) Only an example.
```
"""


def test_requirements_are_read_with_their_conditions_and_lines():
    first, second = requirements_in(SPEC, Path("spec.md")).values()
    assert first.text == "The first\ngoes on.\n\n| and has | a table |"
    assert (first.features, first.choices, first.line, first.last_line) == (
        {"a", "b"},
        {"c": "d"},
        3,
        6,
    )
    assert (second.id, second.level, second.text) == ("ABC-2", "SHOULD", "The second.")


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        (SPEC.replace("ABC-2", "ABC-1"), "spec.md:8: ABC-1 repeats that on line 3"),
        (SPEC.replace("SHOULD", "MAY"), "spec.md:8: ABC-2 must be followed by"),
        (SPEC.replace("choice", "option"), "spec.md:3: ABC-1 has the condition"),
        (SPEC.replace("- **ABC-2", "-\xa0**ABC-2"), "has the character U.00A0"),
        (SPEC.replace("- **ABC-2", "\x1b[32m- **ABC-2"), "has the character U.001B"),
        (SPEC.replace("- **ABC-2**", "1. ABC-2"), "spec.md:8: a requirement must begin"),
        ("Prose alone.", "spec.md:1: no requirement found"),
    ],
)
def test_a_malformed_requirement_is_refused(markdown, said):
    with pytest.raises(FileProblem, match=said):
        requirements_in(markdown, Path("spec.md"))


@settings(max_examples=300)
@given(damaged(SPEC.encode()))
def test_any_text_gives_requirements_or_a_named_problem(content):
    try:
        found = requirements_in(content.decode(errors="replace"), Path("spec.md"))
    except FileProblem as problem:
        assert problem.line
    else:
        assert all(requirement.text for requirement in found.values())
