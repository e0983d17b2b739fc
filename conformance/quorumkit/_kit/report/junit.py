"""The report as JUnit XML: a suite for each claimed profile, and a case for each check string.

Just what makes the run exit 1 is a failure or an error. What else did not pass is skipped.
A profile's house rules are a suite of their own.
"""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from quorumkit._kit.report import terminal, wording
from quorumkit._kit.report.causes import causes
from quorumkit._kit.report.display import printable, shortened
from quorumkit._kit.report.grading import blocks, only_fixtures
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.model import CheckReport, Report

_ROOM_FOR_STEPS = 1_500_000
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error"}
_COUNTED_IN_SUITE = {**_COUNTED, "skipped": "skipped"}
"""The schema of Jenkins's xUnit plug-in allows `skipped` on a suite, and not on the root."""
_NO_TIME = "0"
"""Readers demand a `time`. A report holds none, so that it repeats byte for byte."""


def to_junit(report: Report) -> str:
    root = Element("testsuites", name=printable(f"quorumkit: {wording.subject(report)}"))
    for part, verdict_key in zip(parts(report), ("verdict", "house_verdict"), strict=False):
        _add_checks(root, part, verdict_key)
    if report.stale or report.interrupted or report.not_run:
        _troubles(_suite(root, "quorumkit", report), report)
    for element in (root, *root):
        for attribute, tag in (_COUNTED if element is root else _COUNTED_IN_SUITE).items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
        element.set("time", _NO_TIME)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_checks(root: Element, report: Report, verdict_key: str) -> None:
    suites: dict[str, Element] = {}
    details = _details(report)
    for name, check in report.checks.items():
        if check.status == "skip" and check.profile not in report.claims:
            continue
        if check.profile not in suites:
            suites[check.profile] = _suite(root, check.profile, report, verdict_key)
        case = _case(suites[check.profile], name)
        if check.status != "pass":
            _outcome(case, _tag(check, report), check.status, wording.outcome(check))
            case[0].text = details.get(name)
    for id, rule in report.requirements.items():
        if rule.house and rule.untested:
            if rule.profile not in suites:
                suites[rule.profile] = _suite(root, rule.profile, report, verdict_key)
            _outcome(_case(suites[rule.profile], id), "skipped", "skip", "no check tests it")


def _tag(check: CheckReport, report: Report) -> str:
    if check.status == "error":
        return "error"
    return "failure" if blocks(check, strict=report.run.strict) else "skipped"


def _details(report: Report) -> Mapping[str, str]:
    """The full text of as many failures as there is room for, one of each cause first."""
    symptoms = [
        (place > 0, number, cause, symptom)
        for number, (cause, own) in enumerate(causes(report), 1)
        for place, symptom in enumerate(own)
    ]
    details: dict[str, str] = {}
    room = _ROOM_FOR_STEPS
    for _, number, cause, symptom in sorted(symptoms, key=lambda each: each[0]):
        text = printable(f"{wording.heading(number, cause)}.")
        if room > 0:
            about = map(printable, wording.about(cause, report))
            text = "\n".join([text, *about, terminal.in_full(report, symptom)])
            room -= len(text)
        details[symptom.name] = f"{details.get(symptom.name, '')}\n\n{text}".lstrip()
    return details


def _suite(root: Element, name: str, report: Report, verdict_key: str = "verdict") -> Element:
    suite = SubElement(root, "testsuite", name=printable(name))
    properties = SubElement(suite, "properties")
    facts = {
        verdict_key: report.verdict,
        **({"checks": "only fixtures"} if name in only_fixtures(report) else {}),
        "kit_version": report.run.kit_version,
        "corpus_digest": report.run.corpus_digest,
        "command": wording.command(report),
    }
    for key, value in facts.items():
        SubElement(properties, "property", name=key, value=printable(value))
    return suite


def _case(suite: Element, name: str) -> Element:
    classname = suite.attrib["name"]
    return SubElement(suite, "testcase", name=printable(name), classname=classname, time=_NO_TIME)


def _outcome(case: Element, tag: str, kind: str, why: str) -> None:
    SubElement(case, tag, type=kind, message=printable(shortened(f"{kind}: {why}", 400)))


def _troubles(suite: Element, report: Report) -> None:
    """Adds a case for each problem of the run that belongs to no check."""
    if report.interrupted:
        _outcome(_case(suite, "the run finishes"), "error", "interrupted", wording.INTERRUPTED)
    if report.not_run:
        case = _case(suite, "everything that was asked for runs")
        _outcome(case, "error", "not run", report.not_run[0])
        case[0].text = "\n".join(map(printable, report.not_run))
    if report.stale:
        case = _case(suite, "the baseline is up to date")
        _outcome(case, "failure", "stale", report.stale[0])
        case[0].text = "\n".join(map(printable, report.stale))
