"""What lint adds for a profile from a folder, which may have no reference and no step types."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.authoring.lint import Remark
from quorumkit._kit.checks import Check
from quorumkit._kit.choices import combinations, defaults, narrowed
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import SURELY_ALIKE, NoReference, likeness, mistake_in_spec_code, nearest
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import InvariantOracle
from quorumkit._kit.plan import Settings
from quorumkit._kit.profile import Invariant, Unspecified
from quorumkit._kit.report.wording import counted
from quorumkit._kit.run_generated import context_for
from quorumkit._kit.spec_folder import expected_keys, op_of
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports.inprocess import full_claim

_Places: TypeAlias = defaultdict[str, set[tuple[Path, int]]]
"""Where each word of one kind is used."""
_SCENARIOS_TRIED = 50


def folder_remarks(corpus: Corpus) -> Iterator[Remark]:
    for suite in corpus.folder_suites:
        assert suite.folder
        checks = list(corpus.checks_of(suite.profile.name))
        # The Python file that did not run may have the checks that are missed.
        for each in _untested(suite, checks, corpus):
            yield Remark(each.path, each.line, each.cause, is_warning=bool(suite.folder.unread))
        for each in () if suite.folder.code_digest else _misspellings(suite, checks):
            yield Remark(each.path, each.line, each.cause, is_warning=True)
        for each in filter(None, (_trial(check, suite) for check in checks if check.generator)):
            yield Remark(each.path, each.line, each.cause)


def folder_notes(corpus: Corpus) -> Iterator[str]:
    """What lint did not examine."""
    for suite in corpus.folder_suites:
        assert suite.folder
        name, checks = suite.profile.name, corpus.checks_of(suite.profile.name)
        yield from (
            f"{path}: passed over, because it is not a fixture" for path in suite.folder.foreign
        )
        fixtures = [check for check in checks if check.assertions]
        unseen = [check for check in fixtures if not _is_witnessed(check, suite)]
        if unseen and len(unseen) == len(fixtures):
            yield (
                f"No reference has confirmed what the checks of {name} expect. "
                "Name one with --reference."
            )
        elif unseen:
            yield (
                f"No reference has the features and choices of {counted(len(unseen), 'check')} "
                f"of {name}, such as {unseen[0].name!r}. --reference can be repeated."
            )


def _is_witnessed(check: Check, suite: Suite) -> bool:
    options = narrowed(suite.profile.choices, check.choices)
    return any(suite.has_reference(check.features, each) for each in combinations(options))


def _untested(suite: Suite, checks: Sequence[Check], corpus: Corpus) -> Iterator[FileProblem]:
    cited = {id for check in checks for id in check.requirements}
    unreadable = ""  # A check with a problem is not loaded, and may be the one that is missed.
    for path in {problem.path for problem in corpus.problems} - {suite.spec.path}:
        with suppress(FileProblem):
            unreadable += read_text(path)
    for id, requirement in suite.spec.requirements.items():
        if requirement.level == "MUST" and id not in cited and id not in unreadable:
            yield FileProblem(suite.spec.path, requirement.line, f"{id} is a MUST with no check")


def _misspellings(suite: Suite, checks: Sequence[Check]) -> Iterator[FileProblem]:
    """Words that are used once, are not in the specification, and resemble another."""
    kinds: defaultdict[str, _Places] = defaultdict(lambda: defaultdict(set))
    for assertion in (each for check in checks for each in check.assertions):
        scenario = assertion.scenario
        for step, line in zip(scenario.steps, scenario.step_lines, strict=True):
            if op := op_of(step):
                kinds["operation"][op].add((scenario.path, line))
                for key in step.keys() - {"op"}:
                    kinds["field"][key].add((scenario.path, line))
        for key, expected in expected_keys(assertion):
            kinds["result key"][key].add((scenario.path, assertion.line))
            if key == "error" and type(expected) is str:
                kinds["refusal"][expected].add((scenario.path, assertion.line))
    stated = suite.spec.code_words
    for kind, places in kinds.items():
        for word, (place, *others) in places.items():
            if others or word in stated:
                continue
            near = nearest(word, {*places, *stated} - {word})
            if near and likeness(word, near) >= SURELY_ALIKE:
                cause = f"the {kind} {word!r} is used only here; did you mean {near!r}?"
                yield FileProblem(*place, cause)


def _trial(check: Check, suite: Suite) -> FileProblem | None:
    """Tries the first scenarios of a generated check, on the reference if there is one."""
    assert suite.folder
    options = narrowed(suite.profile.choices, check.choices)
    covered = (c for c in combinations(options) if suite.has_reference(check.features, c))
    judge = Judge(suite, full_claim(suite.profile, next(covered, defaults(options))))
    try:
        cause = _mistake(check, judge)
    except NoReference as error:
        cause = str(error) if judge.has_reference else None
    except Exception as error:
        if problem := mistake_in_spec_code(error):
            return problem
        raise
    return FileProblem(*suite.folder.places[check.name], cause) if cause else None


def _mistake(check: Check, judge: Judge) -> str | None:
    generator, context = check.generator, context_for(check, judge, Settings())
    assert generator
    if isinstance(generator, Invariant):
        drawn = [generator.scenario(context) for _ in range(_SCENARIOS_TRIED)]
    else:
        drawn = list(islice(generator.scenarios(context), _SCENARIOS_TRIED))
    specified = [steps for steps in drawn if judge.admits(judge.suite.bind(steps), check.level)]
    if not specified:
        try:
            for steps in drawn:
                judge.suite.scope(judge.suite.bind(steps), judge.claim.choices)
        except Unspecified as error:
            return f"none of its first scenarios is specified: {error.reason}"
        return "it has no scenario of its level"
    for steps in specified if judge.has_reference else ():
        if not isinstance(generator, Invariant):
            judge.expected_results(judge.suite.bind(steps))
        elif broken := InvariantOracle(judge, check.level, generator, context).of_reference(steps):
            return f"the reference breaks this invariant ({broken}) in {steps!r:.300}"
    return None
