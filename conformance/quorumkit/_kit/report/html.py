"""A report, or a matrix of reports, as one page that needs nothing else."""

import base64
import functools
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from typing import Any, NamedTuple

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from quorumkit._kit.report import display, excerpts, wording
from quorumkit._kit.report.causes import Group, Symptom, causes, remarks
from quorumkit._kit.report.display import printable
from quorumkit._kit.report.grading import checks_of_profile, counts, verdict
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.matrix import Matrix
from quorumkit._kit.report.model import (
    STATUSES,
    Cause,
    CheckReport,
    Claims,
    Report,
    RequirementReport,
    Verdict,
)
from quorumkit._kit.report.plot import bar_scale, plot
from quorumkit._kit.report.rerun import rerun_command
from quorumkit.figures import Bars, Grid


def to_html(report: Report) -> str:
    own, *house = map(Contents, parts(report))
    return page(
        "report.html",
        script="report.js",
        report=own.report,
        contents=own,
        house=house[0] if house else None,
        whole=report,
        counts=counts(report.checks.values()),
    )


def matrix_to_html(matrix: Matrix) -> str:
    return page("matrix.html", matrix=matrix)


_STYLES = ("base.css", "report.css", "figures.css", "matrix.css", "media.css")
_REQUIREMENT_ID = re.compile(r"[A-Z][A-Z0-9]*-[0-9]+")


def page(template: str, *, script: str | None = None, **context: Any) -> str:
    style = "".join(map(_asset, _STYLES))
    code = _asset(script) if script else ""
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}"
    policy += f"; script-src {_hash(code)}" if code else ""
    assets = {"style": Markup(style), "script": Markup(code), "policy": Markup(policy)}
    return _environment().get_template(template).render(**assets, **context)


@functools.lru_cache(maxsize=4096)
def anchor(name: str, kind: str) -> str:
    """An id that depends on the name alone, so that a link holds for every report."""
    if kind == "requirement" and _REQUIREMENT_ID.fullmatch(name):
        return name
    words = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-")
    return f"{kind}-{words}-{_digest(name)}"


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:8]


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        wording=wording,
        excerpts=excerpts,
        plot=plot,
        bar_scale=bar_scale,
        remarks=remarks,
        rerun_command=rerun_command,
    )
    environment.filters.update(
        anchor=anchor,
        brief=display.brief,
        code_spans=_with_code_spans,
        counted=wording.counted,
        fits=lambda value: len(display.show(value)) <= _ROOM_FOR_A_VALUE,
        markdown=_to_markup,
        path=display.describe_path,
        shortened=display.shortened,
        show=display.show,
        split_at_ids=re.compile(f"({_REQUIREMENT_ID.pattern})").split,
    )
    environment.tests["gap"] = lambda step: isinstance(step, excerpts.Gap)
    environment.tests["grid"] = lambda figure: isinstance(figure, Grid)
    environment.tests["bars"] = lambda figure: isinstance(figure, Bars)
    return environment


def _printable(value: object) -> object:
    return display.printable(value) if type(value) is str else value


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


_MOST_CAUSES = 200
_MOST_CAUSES_IN_FULL = 20
_MOST_FAILURES_IN_FULL = 150
_ROOM_FOR_FAILURES = 300_000
_ROOM_FOR_A_VALUE = 40_000
_MOST_PICTURES = 12

_Named = tuple[str, CheckReport]


class Passage(NamedTuple):
    """A piece of a specification's Markdown. With an `id`, it is the text of that requirement."""

    text: str
    id: str | None = None
    conditions: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """The part of the page that is about one profile."""

    name: str
    claims: Claims | None
    verdict: Verdict
    checks: dict[str, CheckReport]
    requirements: dict[str, RequirementReport]
    specification: str

    def passages(self) -> Iterator[Passage]:
        return passages(self.specification, self.requirements)

    def checks_of(self, id: str) -> list[_Named]:
        """A requirement's checks, the worst status first."""
        found = [(name, check) for name, check in self.checks.items() if id in check.requirements]
        return sorted(found, key=lambda entry: STATUSES.index(entry[1].status))

    def scenarios(self) -> Iterator[tuple[str, Iterator[_Named]]]:
        return groupby(self.checks.items(), lambda entry: _heading(entry[1]))

    def illustrated(self) -> list[_Named]:
        return [entry for entry in self.checks.items() if entry[1].figures][:_MOST_PICTURES]


class NumberedCause(NamedTuple):
    number: int
    anchor: str
    """Empty for a cause that the page has no room for."""
    cause: Cause
    lead: Symptom


class Contents:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.sections = [_section(report, name) for name in _profiles(report)]
        groups = causes(report)
        self.causes = list(_numbered(groups))
        self.causes_in_full = _fitting([group.lead for group in groups[:_MOST_CAUSES_IN_FULL]])
        self._of_check: dict[str, list[tuple[int, NumberedCause]]] = defaultdict(list)
        for numbered in self.causes:
            for name, place in numbered.cause.failures:
                self._of_check[name].append((place, numbered))
        # One failure of each cause comes before a second of any.
        ranked = sorted(
            (
                (rank, key, symptom)
                for cause, symptoms in groups
                for rank, (key, symptom) in enumerate(zip(cause.failures, symptoms, strict=True))
            ),
            key=lambda entry: entry[0],
        )[:_MOST_FAILURES_IN_FULL]
        fitting = _fitting([symptom for _, _, symptom in ranked])
        self._in_full = {key for _, key, _ in ranked[:fitting]}

    def is_in_full(self, name: str, place: int | None = None) -> bool:
        """Whether the page has the steps of any of the check's failures, or of that one."""
        places = range(len(self.report.checks[name].failures)) if place is None else [place]
        return any((name, each) in self._in_full for each in places)

    def causes_of_check(self, name: str, place: int | None = None) -> list[NumberedCause]:
        """The causes of all its failures, or of the one at that place."""
        found = {each.number: each for at, each in self._of_check[name] if place in (None, at)}
        return list(found.values())

    def causes_of_requirement(self, id: str) -> list[NumberedCause]:
        """The causes that break it, or those of which its failure is only a consequence."""
        if self.report.requirements[id].consequence_of:
            return [each for each in self.causes if id in each.cause.consequences]
        return [each for each in self.causes if id in each.cause.requirements]


def _numbered(groups: Sequence[Group]) -> Iterator[NumberedCause]:
    seen: Counter[str] = Counter()
    for number, group in enumerate(groups, 1):
        # The number changes when another cause is mended, so it is no part of the anchor.
        name = " ".join([*group.cause.requirements, group.lead.name])
        seen[name] += 1
        id = f"cause-{_digest(f'{name} {seen[name]}')}" if number <= _MOST_CAUSES else ""
        yield NumberedCause(number, id, group.cause, group.lead)


def _fitting(symptoms: Sequence[Symptom]) -> int:
    """How many of them there is room to show in full."""
    room = _ROOM_FOR_FAILURES
    for index, symptom in enumerate(symptoms):
        room -= min(len(repr(symptom.failure)), _ROOM_FOR_FAILURES // 10)
        if room < 0:
            return index
    return len(symptoms)


def _profiles(report: Report) -> list[str]:
    """The report's profiles, the claimed ones first."""
    return list(dict.fromkeys([*report.claims, *(c.profile for c in report.checks.values())]))


def _section(report: Report, name: str) -> Section:
    checks = checks_of_profile(report, name)
    return Section(
        name=name,
        claims=report.claims.get(name),
        verdict=verdict(report, checks),
        checks=checks,
        requirements={id: r for id, r in report.requirements.items() if r.profile == name},
        specification=report.specifications.get(name, ""),
    )


def _heading(check: CheckReport) -> str:
    return {"sweep": "Sweeps", "property": "Invariants"}.get(check.kind, check.scenario)


_CONDITIONS = re.compile(r"[-*] +\*\*[^*]+\*\*\s*\((?:MUST|SHOULD);([^()]*)\)")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """The page stands alone, so only a full web address leads anywhere."""
        return url.lower().startswith(("https://", "http://"))


_PARSER = _Parser("commonmark", {"html": False, "xhtmlOut": False}).enable("table").disable("image")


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


def _to_markup(markdown: str) -> Markup:
    tokens = _PARSER.parse(_printable_lines(markdown.expandtabs(4)))
    for token in tokens:
        token.attrs.pop("style", None)  # The page's policy forbids it.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
    html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    # An entity can spell a control character too.
    return Markup(_printable_lines(html.replace("</table>", "</table></div>")))


_CODE_SPANS = MarkdownIt("zero").enable("backticks")


def _with_code_spans(sentence: str) -> str:
    # Parsing the sentence of every check would be slow.
    return Markup(_CODE_SPANS.renderInline(printable(sentence))) if "`" in sentence else sentence


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
