"""Takes a report's house rules apart from the rest, so that each part is graded and shown alone."""

from msgspec.structs import replace

from quorumkit._kit.report.model import Report


def built_in_part(report: Report) -> Report:
    """The report as it would be without house rules."""
    if report.house is None:
        return report
    return replace(
        report,
        house=None,
        checks={name: check for name, check in report.checks.items() if not check.house},
        requirements={id: each for id, each in report.requirements.items() if not each.house},
    )


def house_part(report: Report) -> Report | None:
    """The house rules as a report of their own, with a profile such as `quorum house rules`."""
    house = report.house
    if house is None:
        return None
    return replace(
        report,
        house=None,
        verdict=house.verdict,
        claims={
            label(name): each
            for name, each in report.claims.items()
            if name in house.specifications
        },
        # House rules have only fixtures, so no depth leaves any out, and neither does --no-builtin.
        run=replace(
            report.run, depth="standard", built_in=True, specs=[], corpus_digest=house.digest
        ),
        notes=house.notes,
        stale=[],
        not_run=[],
        totals=house.totals,
        causes=house.causes,
        checks={
            name: replace(check, profile=label(check.profile))
            for name, check in report.checks.items()
            if check.house
        },
        requirements={
            id: replace(each, profile=label(each.profile))
            for id, each in report.requirements.items()
            if each.house
        },
        specifications={label(name): text for name, text in house.specifications.items()},
    )


def parts(report: Report) -> list[Report]:
    """The built-in part, and then that of the house rules, if there are any."""
    house = house_part(report)
    return [built_in_part(report), house] if house else [report]


def label(profile: str) -> str:
    return f"{profile} house rules"
