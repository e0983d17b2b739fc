"""The report as a comment for a pull request."""

from collections.abc import Iterable, Iterator

from quorumkit._kit.report import terminal, wording
from quorumkit._kit.report.causes import Group, causes
from quorumkit._kit.report.display import printable, shortened
from quorumkit._kit.report.gfm import code, document, fenced, literal, prose, row, specified, table
from quorumkit._kit.report.grading import checks_of_profile, verdict
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.model import STATUSES, Report

# Bytes for each part. With the title and the footer they stay under GitHub's 65,536 characters.
_ROOM_FOR_CAVEATS = 4_000
_ROOM_FOR_PROFILES = 6_000
_ROOM_FOR_CAUSES = 24_000
_ROOM_FOR_CHECKS = 20_000
"""House rules take half of this, and of the room for causes."""
_ROOM_FOR_HOUSE_CAVEATS = 1_000
_ROOM_FOR_HOUSE_RULES = 3_000
_ROOM_FOR_COMMAND = 3_000
_MOST_CAUSES = 10
_ROOM_FOR_VERDICT = 800
_ROOM_FOR_STEPS = 3_600
"""Of one cause. This and the room for the verdict are in characters."""


def to_markdown(whole: Report) -> str:
    report, *house = parts(whole)
    shares = 1 + len(house)
    name = literal(shortened(wording.subject(report), 100))
    caveats = [f"- {prose(shortened(caveat, 500))}" for caveat in wording.caveats(report)]
    return document(
        [
            f"## {name}: {_marked(report.verdict)}",
            prose(shortened(wording.why_verdict(report), _ROOM_FOR_VERDICT)),
            *_fitted(caveats, len(caveats), _ROOM_FOR_CAVEATS, "note"),
            *_profiles(report),
            *_causes(report, "### Failures by cause", shares),
            *_checks(report, "### Checks that did not pass", shares),
            *(block for part in house for block in _house(part, report)),
            *_footer(report),
        ]
    )


def _house(house: Report, built_in: Report) -> list[str]:
    caveats = [f"- {prose(shortened(c, 500))}" for c in wording.house_caveats(house, built_in)]
    rows = (
        row(
            [
                literal(shortened(id, 60)),
                rule.level,
                _marked(rule.status),
                prose(shortened(rule.profile, 80)),
            ]
        )
        for id, rule in house.requirements.items()
    )
    head = table(["Rule", "Level", "Status", "Of"], [])
    return [
        f"## House rules: {_marked(house.verdict)}",
        prose(shortened(f"{wording.HOUSE} {wording.why_house_verdict(house)}", _ROOM_FOR_VERDICT)),
        *_fitted(caveats, len(caveats), _ROOM_FOR_HOUSE_CAVEATS, "note"),
        *_fitted(rows, len(house.requirements), _ROOM_FOR_HOUSE_RULES, "house rule", head),
        *_causes(house, "### Failures of house rules", 2),
        *_checks(house, "### House checks that did not pass", 2),
    ]


def _fitted(pieces: Iterable[str], count: int, room: int, noun: str, head: str = "") -> list[str]:
    """Joins as many pieces as fit in `room`, and says how many of the `count` are left out."""
    kept = []
    for piece in pieces:
        room -= len(piece.encode()) + 1
        if room < 0:
            break
        kept.append(piece)
    left = count - len(kept)
    return [
        "\n".join([head, *kept]).strip() if kept else "",
        f"Left out here: {wording.counted(left, noun)}. The JSON report has all." if left else "",
    ]


def _marked(word: str) -> str:
    return f"{wording.SIGNS[word]} {word}"


def _profiles(report: Report) -> list[str]:
    head = table(["Profile", "Verdict", "Checks", "Features", "Choices", "Omits"], [])
    rows = (row(_profile_cells(report, profile)) for profile in report.claims)
    return _fitted(rows, len(report.claims), _ROOM_FOR_PROFILES, "profile", head)


def _profile_cells(report: Report, profile: str) -> Iterator[str]:
    checks, claims = checks_of_profile(report, profile), report.claims[profile]
    yield literal(shortened(profile, 60))
    yield _marked(verdict(report, checks))
    yield wording.tally(checks.values())
    for words in (claims.features, wording.choices(claims), claims.omits):
        yield literal(shortened(", ".join(words), 200))


def _causes(report: Report, heading: str, shares: int) -> list[str]:
    groups = [each for each in enumerate(causes(report), 1) if each[1].lead.status != "known"]
    shown = (_cause(report, number, group) for number, group in groups[:_MOST_CAUSES])
    return (
        [heading, *_fitted(shown, len(groups), _ROOM_FOR_CAUSES // shares, "cause")]
        if groups
        else []
    )


def _cause(report: Report, number: int, group: Group) -> str:
    cause, lead = group.cause, group.lead
    label = ", a wrong approval" if lead.failure.wrong_approval else ""
    others = len(cause.checks) - 1
    alike = f" ({wording.counted(others, 'more check')} with this cause)" if others else ""
    return document(
        [
            f"#### {prose(shortened(wording.heading(number, cause), 200))}",
            " ".join(specified(shortened(each, 500)) for each in wording.about(cause, report)),
            f"**{_marked(lead.status)}{label}**: {code(shortened(lead.name, 300))}{alike}",
            "<details><summary>Steps, expected and actual</summary>",
            fenced(_ends(terminal.in_full(report, lead, _ROOM_FOR_STEPS), _ROOM_FOR_STEPS + 1_000)),
            "</details>",
        ]
    )


def _ends(text: str, each: int) -> str:
    """Bounds a failure with outsize names or messages. Its steps and values alone always fit."""
    return text if len(text) <= 2 * each else f"{text[:each]}\n  …\n  {text[-each:]}"


def _checks(report: Report, heading: str, shares: int) -> list[str]:
    unmet = [(n, c) for n, c in report.checks.items() if c.status not in ("pass", "skip")]
    unmet.sort(key=lambda entry: STATUSES.index(entry[1].status))
    rows = (
        row(
            [
                _marked(check.status),
                literal(shortened(name, 300)),
                literal(shortened(", ".join(check.requirements), 100)),
                code(shortened(wording.outcome(check), 200)),
            ]
        )
        for name, check in unmet
    )
    head = table(["Status", "Check", "Requirements", "Why"], [])
    return (
        [heading, *_fitted(rows, len(unmet), _ROOM_FOR_CHECKS // shares, "check", head)]
        if unmet
        else []
    )


def _footer(report: Report) -> list[str]:
    run = report.run
    facts = (
        f"{wording.counted(report.totals.scenarios, 'scenario')}, "
        f"edition {wording.edition(report)}, {wording.effort(report)}, "
        f"seed {run.seed}, quorumkit {run.kit_version}, corpus {run.corpus_digest}"
    )
    command = fenced(printable(wording.command(report)))
    return [
        "### To repeat the run",
        *_fitted([command], 1, _ROOM_FOR_COMMAND, "long command"),
        prose(shortened(facts, 250)),
    ]
