"""Keeps untrusted text as text in GitHub's Markdown.

A backslash does not stop a mention, an issue link or an emoji, so whatever could be markup goes
in a code span. That also leaves it as it was written, for a search of the file.
"""

import re
from collections.abc import Iterable, Sequence

from quorumkit._kit.report.display import printable

_MARKUP = re.compile(
    r"""
    [\\`*\[\]<>&|~$@\#]
    | (?<![^\W_])_ | _(?![^\W_])     # an underscore that is not inside a word
    | :\S | www\. | GH-\d            # an address, an emoji or an issue
    | ^\s | ^[-+=]+(\s|$) | ^\d+[.)](\s|$)  # the start of a block
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPAN = r"(?<!`)`[^`]+`(?!`)"
_BLOCK_START = re.compile(r"\d+[.)]|[-+=]+")


def code(text: str) -> str:
    text = printable(text) or " "
    fence = "`" * (_most_backticks(text) + 1)
    padding = " " if text.strip(" ") and {text[0], text[-1]} & {"`", " "} else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def literal(text: str) -> str:
    """The text in one piece: as it is, or else in one code span."""
    return code(text) if _MARKUP.search(printable(text)) else printable(text)


def prose(text: str) -> str:
    """Sentences on one line, with a code span for each word that needs one."""
    return re.sub(r"\S+", lambda word: _word(word, word[0]), _one_line(text))


def specified(markdown: str) -> str:
    """Like `prose`, but keeps a specification's own code spans and emphasised words."""
    words = re.compile(rf"(?:{_SPAN}|\S)+")
    kept = re.compile(rf"{_SPAN}|\*[A-Za-z]+\*")
    return words.sub(lambda word: _word(word, kept.sub("'", word[0])), _one_line(markdown))


def _word(word: re.Match[str], exposed: str) -> str:
    is_harmless = word.start() > 0 and _BLOCK_START.fullmatch(word[0])
    return code(word[0]) if not is_harmless and _MARKUP.search(exposed) else word[0]


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def fenced(lines: str) -> str:
    """A block of lines that are already printable."""
    fence = "`" * max(3, _most_backticks(lines) + 1)
    return f"{fence}text\n{lines}\n{fence}"


def row(cells: Iterable[str]) -> str:
    """A table row from cells of Markdown. A pipe is escaped even in a code span, or it splits."""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def table(headings: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(map(row, (headings, ["---"] * len(headings), *rows)))


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
