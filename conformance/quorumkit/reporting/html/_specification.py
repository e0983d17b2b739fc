"""A specification cut into its requirements and the prose between them. It is not trusted."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from quorumkit.reporting.model import RequirementReport
from quorumkit.reporting.values import printable

_CONDITIONS = re.compile(r"[-*] +\*\*[^*]+\*\*\s*\((?:MUST|SHOULD);([^()]*)\)")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """The page stands alone, so only a full web address leads anywhere."""
        return url.lower().startswith(("https://", "http://"))


_PARSER = _Parser("commonmark", {"html": False, "xhtmlOut": False}).enable("table").disable("image")


class Passage(NamedTuple):
    """Markdown. With an `id`, it is the text of that requirement."""

    text: str
    id: str | None = None
    conditions: str = ""


def passages(markdown: str, requirements: Mapping[str, RequirementReport]) -> Iterator[Passage]:
    lines = markdown.split("\n")
    done = 0
    for id, requirement in sorted(requirements.items(), key=lambda entry: entry[1].lines):
        first, last = requirement.lines
        start = max(done, first - 1)
        yield Passage("\n".join(lines[done:start]))
        done = max(start, last)
        conditions = _CONDITIONS.match("\n".join(lines[start:done]))
        yield Passage(requirement.text, id, conditions[1].strip() if conditions else "")
    yield Passage("\n".join(lines[done:]))


def to_markup(markdown: str) -> Markup:
    tokens = _PARSER.parse(_printable_lines(markdown.expandtabs(4)))
    for token in tokens:
        token.attrs.pop("style", None)  # The page's policy forbids it.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
    html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    # An entity can spell a control character too.
    return Markup(_printable_lines(html.replace("</table>", "</table></div>")))


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
