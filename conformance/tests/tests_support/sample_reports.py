"""Reports for testing the renderers, made without a run."""

import msgspec
from msgspec.structs import replace

from quorumkit._kit.report import model
from quorumkit._kit.report.grading import graded
from quorumkit.figures import Band, Bar, Bars, Cell, Chart, Grid, Line, Row, Segment

SPECIFICATION = """# Profile `vote`

Members vote on a motion.

## Requirements

- **VOT-1** (MUST) A motion needs *more* than half of `members`.
- **VOT-2** (MUST; feature `proxy`) A proxy counts once.
- **VOT-3** (SHOULD) Any name is a name.

## Rationale

| Left | Right |
| :-- | --: |
| half | is not enough |
"""
GRID = Grid(
    title="Answers",
    columns=["i1"],
    rows=[Row(label="a", cells=[Cell(text="declined", tone="no", actual="accepted")])],
)
BARS = Bars(
    title="m is closed",
    whole=8,
    bars=[Bar(label="Quorum", text="3 present", segments=[Segment(size=3, tone="yes")], mark=4)],
)
CHART = Chart(
    title="The aggregate",
    moments=[("step 2", "0 s"), ("step 3", "1.5 s")],
    lines=[
        Line(label="trigger", role="limit", values=[60.0, 60.0]),
        Line(label="aggregate", role="expected", values=[None, 61.25]),
    ],
    bands=[Band(label="triggered", role="expected", values=[False, True])],
)


def failure(*requirements, **changes):
    made = model.Failure(
        message='carried: expected false, got "surely"',
        requirements=list(requirements),
        steps=[{"op": "open", "members": ["a", "b"]}, {"op": "count"}],
        results=[{}, {"carried": "surely"}],
        difference=model.Difference(at=["carried"], expected=False, actual="surely"),
        title="A tie",
    )
    return replace(made, **changes)


def check(status="pass", requirement="VOT-1", **changes):
    has_failed = status in ("error", "fail", "known", "warn")
    ending = "failed" if has_failed else "passed" if status == "pass" else status
    crash = {"results": [], "difference": None} if status == "error" else {}
    made = model.CheckReport(
        profile="vote",
        kind="fixture",
        level="SHOULD" if requirement == "VOT-3" else "MUST",
        requirements=[requirement],
        status=status,
        reason="not selected" if status == "skip" else None,
        protects="Taking exactly half for a majority",
        source="fixtures/vote/ties.yaml:12",
        scenario="A tie",
        cases=None if status == "skip" else model.Cases(**{ending: 1}),
        failures=[failure(requirement, **crash)] if has_failed else [],
        baseline=model.Excuse(reason="mended in the next release") if status == "known" else None,
    )
    return replace(made, **changes)


def report(checks, *, run=None, **changes):
    """`run` has changes to the run's settings, and `changes` to the rest."""
    settings = model.RunSettings(
        kit_version="0.1.0",
        corpus_digest="sha256:" + "ab" * 32,
        depth="standard",
        seed=0,
        transport="exec",
        command=["quorumkit", "run", "--exec", "node adapter.js"],
        base_command=["quorumkit", "run", "--exec", "node adapter.js"],
        overrides=[],
        built_in=True,
        strict=False,
        shard=None,
    )
    made = model.Report(
        verdict="partial",
        implementation=model.Implementation(name="acme-votes", version="1.4.0"),
        claims={"vote": model.Claims(features=["proxy"], choices={"ties": "fail"}, omits=[])},
        run=replace(settings, **(run or {})),
        totals=model.Totals(scenarios=1200, steps=3400),
        checks=checks,
        requirements={
            "VOT-1": _requirement(7, "MUST", "A motion needs *more* than half of `members`."),
            "VOT-2": _requirement(8, "MUST", "A proxy counts once."),
            "VOT-3": _requirement(9, "SHOULD", "Any name is a name."),
        },
        specifications={"vote": SPECIFICATION},
    )
    return graded(replace(made, **changes))


def _requirement(line, level, text):
    return model.RequirementReport(
        status="skip", checks=[], profile="vote", level=level, text=text, lines=(line, line)
    )


def passing(**changes):
    ids = ("VOT-1", "VOT-2", "VOT-3")
    return report({f"{id} holds": check("pass", id) for id in ids}, **changes)


def mixed(**changes):
    """Every status, and something in every field that holds text."""
    wrong = failure("VOT-1", wrong_approval=True, passes_with=["ties=pass"], figures=[GRID, CHART])
    leak = failure("VOT-1", recurs=False, after=[{"op": "open", "members": []}])
    crash = failure(
        "VOT-2",
        message="the adapter exited with status 1",
        results=[],
        difference=None,
        hint="See its standard error.",
        stderr="TypeError: no proxy",
    )
    sweep = {"kind": "sweep", "scenario": "", "source": "the profile vote", "failures": [leak]}
    checks = {
        "a tie does not carry": check("fail", failures=[wrong]),
        "a majority carries": check(figures=[GRID]),
        "a proxy counts": check("error", "VOT-2", failures=[crash], scenario="A proxy"),
        "a proxy counts once": check("known", "VOT-2", scenario="A proxy"),
        "a proxy can be revoked": check("unsupported", "VOT-2", scenario="A proxy"),
        "a member may be called constructor": check("warn", "VOT-3", built_in=False),
        "a member may be called toString": check("skip", "VOT-3"),
        "every small tally is right": check(
            "fail", bound="up to 9 members", cases=model.Cases(passed=1190, failed=3), **sweep
        ),
    }
    defaults = {
        "run": {"overrides": ["vote:proxy"]},
        "implementation": model.Implementation(
            name="acme-votes", version="1.4.0", language="JavaScript", url="acme's own page"
        ),
        "claims": {"vote": model.Claims(features=["proxy"], choices={"t": "f"}, omits=["tally"])},
        "notes": ["The feature teleport is unknown."],
        "stale": ["an old check no longer exists"],
        "interrupted": True,
    }
    return report(checks, **{**defaults, **changes})


def with_causes():
    """Three causes, a requirement that fails only as a consequence, and a check with two causes."""
    crash = failure("VOT-1", message="the adapter exited with 1", results=[], difference=None)
    names = [f"p{n}" for n in range(1, 151)]
    long = failure(
        "VOT-1",
        steps=[{"op": "open", "members": names}, {"op": "list"}, {"op": "count"}],
        results=[{}, {"members": names}, {"carried": "surely"}],
        wrong_approval=True,
    )
    checks = {
        "a tie does not carry": check("fail", failures=[long, crash]),
        "a proxy's vote counts": check("fail", "VOT-2"),
        "a member may be called constructor": check("warn", "VOT-3"),
    }
    tie, proxy, odd_name = checks
    causes = [
        model.Cause(
            requirements=["VOT-1"],
            checks=[tie, proxy],
            failures=[(tie, 0), (proxy, 0)],
            consequences=["VOT-2"],
            behaves_like="The vote of a member who left still counts in `count`.",
        ),
        model.Cause(requirements=["VOT-1"], checks=[tie], failures=[(tie, 1)]),
        model.Cause(requirements=["VOT-3"], checks=[odd_name], failures=[(odd_name, 0)]),
    ]
    return report(checks, causes=[replace(each, key=str(n)) for n, each in enumerate(causes)])


def all_failing(count=1500, *, filler="x"):
    """Long scenarios and large values, in 300 causes."""
    steps = [{"op": "vote", "by": f"member {n}", "note": filler * 200} for n in range(40)]
    results = [{"note": filler * 300}] * len(steps)
    big = {"steps": steps, "results": results, "figures": [BARS, CHART]}

    def entry(n):
        word = "".join(chr(ord("a") + int(digit)) for digit in str(n % 300))
        crash = {**big, "results": [], "difference": None, "message": f"{word} {filler * 300}"}
        return check("fail", failures=[failure("VOT-1", **(crash if n % 2 else big))])

    return report({f"check {n} {filler * 50}": entry(n) for n in range(count)})


_WORDS_OF_THE_FORMAT = {"verdict", "status", "level", "kind", "depth", "tone", "role", "type"}


def with_text(original, text):
    """The report with `text` after every string and name that an outsider can choose."""

    def spoil(value, key=None):
        if isinstance(value, dict):
            return {(k + text if key in named else k): spoil(v, k) for k, v in value.items()}
        if isinstance(value, list | tuple):
            return [spoil(part, key) for part in value]
        is_fixed = key in _WORDS_OF_THE_FORMAT or value == "not selected"
        return value + text if isinstance(value, str) and not is_fixed else value

    named = {"claims", "checks", "requirements", "specifications", "choices", "steps", "results"}
    return msgspec.convert(spoil(msgspec.to_builtins(original)), model.Report)
