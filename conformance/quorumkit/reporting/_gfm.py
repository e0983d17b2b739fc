"""Keeps untrusted text as text in GitHub's Markdown.

A backslash does not stop a mention, an issue link or an emoji, so whatever could be markup goes
in a code span. That also leaves it as it was written, for a search of the file.
"""

import re
from collections.abc import Iterable, Sequence

from quorumkit.reporting.values import printable

_MARKUP = re.compile(
    r"""
    [\\`*\[\]<>&|~$@\#]
    | (?<![^\W_])_ | _(?![^\W_])     # an underscore that is not inside a word
    | :\S | www\. | GH-\d            # an address, an emoji or an issue
    | ^\s | ^[-+=]+(\s|$) | ^\d+[.)](\s|$)  # the start of a block
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPAN = re.compile(r"(?<!`)`[^`]+`(?!`)")
_WORD = re.compile(rf"(?:{_SPAN.pattern}|\S)+")
_NUMBER = re.compile(r"\d+[.)]|[-+=]+")


def code(text: str) -> str:
    text = printable(text) or " "
    fence = "`" * (_most_backticks(text) + 1)
    padding = " " if text.strip(" ") and {text[0], text[-1]} & {"`", " "} else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def literal(text: str) -> str:
    """The text in one piece: as it is, or else in one code span."""
    return code(text) if _MARKUP.search(printable(text)) else printable(text)


def prose(text: str) -> str:
    """Sentences on one line. Their own code spans are kept, and no other markup."""

    def word(found: re.Match[str]) -> str:
        is_harmless = found.start() and _NUMBER.fullmatch(found[0])
        is_markup = not is_harmless and _MARKUP.search(_SPAN.sub("'", found[0]))
        return code(found[0]) if is_markup else found[0]

    return _WORD.sub(word, printable(" ".join(text.split())))


def fenced(lines: str) -> str:
    """A block of lines that are already printable."""
    fence = "`" * max(3, _most_backticks(lines) + 1)
    return f"{fence}text\n{lines}\n{fence}"


def row(cells: Iterable[str]) -> str:
    """Of cells that are already Markdown. A table splits at a pipe even inside a code span."""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def table(headings: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(map(row, (headings, ["---"] * len(headings), *rows)))


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
