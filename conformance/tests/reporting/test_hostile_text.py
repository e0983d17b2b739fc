"""With hostile text in every string of a report, each format keeps its shape and shows the text."""

import html
import re
from html.parser import HTMLParser
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from quorumkit._kit.report import gfm
from quorumkit._kit.report.badge import to_badge
from quorumkit._kit.report.display import printable
from quorumkit._kit.report.github import publish
from quorumkit._kit.report.html import matrix_to_html, to_html
from quorumkit._kit.report.junit import to_junit
from quorumkit._kit.report.markdown import to_markdown
from quorumkit._kit.report.matrix import compare, matrix_to_markdown
from quorumkit._kit.report.traceability import traceability
from tests_support.sample_reports import mixed, passing, with_causes, with_text

HOSTILE = [
    "</script><script>alert(1)</script><img src=x onerror=alert(1)>",
    '" onfocus="alert(1)" \' --> ]]> &amp; &#x202e;',
    " | a \\| b ``` ` **c** ~~d~~ $e$ \\",
    "\n\n# heading\n::error::x\r\n```\n</details>\n    %0A",
    "\x00\x07\x1b[31m\x1b]8;;x\x07\x9b\u202e\u2028\uffff",
    " @octocat #12 GH-3 :smile: www.example.org https://example.org a@example.org",
    " [a](javascript:alert(1)) <javascript:alert(1)> ![b](data:image/png;base64,AA==)",
    " {{ 7 * 7 }} {% raw %} {0} %s",
]
UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\u2028\uffff]")
LINKED_BY_GITHUB = re.compile(r"[@$]|#\d|GH-\d|:\w+:|www\.|://")
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])

hostile = pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))


def matrix(report):
    return compare([("a.json", report), ("b.json", passing())])


def trace(report):
    return traceability(report, *report.claims)


def shape_of_markdown(source):
    """Its blocks, once it is known to hold no inline markup but code and our own emphasis."""
    tokens = GFM.parse(source)
    for child in (child for token in tokens for child in token.children or ()):
        assert child.type in ("text", "code_inline") or child.tag in ("strong", "em")
        assert child.type != "text" or not LINKED_BY_GITHUB.search(child.content)
    return [token.content if token.type == "html_block" else token.type for token in tokens]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.links = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        # A specification is Markdown, and may have what Markdown has.
        if tag not in ("p", "h2", "pre", "code", "strong", "a"):
            self.elements.append((tag, [name for name, _ in attrs]))
        self.links += [value for name, value in attrs if name == "href"]


@hostile
@pytest.mark.parametrize("render", [to_markdown, trace, lambda r: matrix_to_markdown(matrix(r))])
def test_markdown_keeps_its_shape(render, text):
    source = render(with_text(mixed(), text))
    assert shape_of_markdown(source) == shape_of_markdown(render(with_text(mixed(), "x")))
    assert not UNPRINTABLE.search(source)
    assert not re.search(r"^::", source, re.MULTILINE)


@hostile
@pytest.mark.parametrize("render", [to_html, lambda report: matrix_to_html(matrix(report))])
def test_a_page_keeps_its_elements(render, text):
    source = render(with_text(mixed(specifications={"vote": ""}), text))
    harmless = render(with_text(mixed(specifications={"vote": ""}), "x"))
    assert Page(source).elements == Page(harmless).elements
    assert all(link.startswith("#") for link in Page(source).links)
    assert printable(f"acme-votes{text}") in html.unescape(source)
    assert not UNPRINTABLE.search(source)


@hostile
def test_a_cause_keeps_its_elements(text):
    sample = replace(with_causes(), specifications={"vote": ""})
    page, harmless = (Page(to_html(with_text(sample, each))) for each in (text, "x"))
    assert page.elements == harmless.elements
    assert all(link.startswith("#") for link in page.links)


@hostile
def test_junit_is_valid_and_names_each_check(text):
    report = with_text(mixed(stale=[], interrupted=False), text)
    source = to_junit(report)
    names = [case.get("name") for case in fromstring(source.encode()).iter("testcase")]
    assert names == list(map(printable, report.checks))
    assert not UNPRINTABLE.search(source)


@hostile
def test_a_badge_keeps_its_elements(text):
    badge = fromstring(to_badge(with_text(mixed(), text)).encode())
    assert [e.tag for e in badge.iter()] == [e.tag for e in fromstring(to_badge(mixed())).iter()]
    assert printable(text) in badge.find("{*}title").text


@hostile
def test_an_annotation_stays_one_command(text):
    lines = publish(with_text(mixed(), text), {"GITHUB_ACTIONS": "true"})
    assert len(lines) == 7
    for line in lines:
        assert re.fullmatch(r"::(error|warning|notice) title=[^:,]+::.+", line)
        assert not UNPRINTABLE.search(line)


@pytest.mark.parametrize("render", [to_html, to_markdown, to_junit, to_badge, trace])
def test_a_lone_surrogate_is_spelt_out(render):
    odd = replace(mixed().implementation, name="\ud800")
    report = mixed(
        implementation=odd, specifications={"vote": "[\ud800](https://a.example/\ud800)"}
    )
    checks = {f"{name}\ud800": check for name, check in report.checks.items()}
    assert b"\\ud800" in render(replace(report, checks=checks)).encode()


MARKUP = st.lists(
    st.sampled_from([*"`*_[]()<>!&|~#@:\\-+=1. a\n", "``", "amp;", "www."]), min_size=1, max_size=12
).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(MARKUP)
def test_any_text_stays_in_its_cell_and_its_item(text):
    def source(text):
        parts = [escape(text) for escape in (gfm.literal, gfm.prose, gfm.specified)]
        return gfm.document([*(f"- {part}" for part in parts), gfm.table("abc", [parts])])

    assume(text.strip())
    assert shape_of_markdown(source(text)) == shape_of_markdown(source("x"))
    *_, literal, prose, _ = (
        "".join(child.content for child in token.children)
        for token in GFM.parse(source(text))
        if token.type == "inline"
    )
    assert literal.strip() == printable(text).strip()
    assert prose == " ".join(text.split())
