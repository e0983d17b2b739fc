"""Measures one profile's suite against its own specimen and faults.

PYTHONPATH=conformance/tests python -m tests_support.strength threshold
"""

import argparse
import functools
import statistics
import time
from importlib import import_module
from itertools import islice
from random import Random

from quorumkit.adapters import Claim
from quorumkit.adapters.inprocess import InProcess
from quorumkit.authoring.lint import lint
from quorumkit.corpus import Suites, load_corpus
from quorumkit.plugin import Context, Fault
from quorumkit.reporting import terminal
from quorumkit.running import Run, Settings
from quorumkit.running.judge import Judge
from quorumkit.running.plan import is_claimed

FAILING = ("error", "fail", "warn")


@functools.cache
def corpus_of(profile):
    return load_corpus(suites={profile: Suites()[profile]}, tolerant=True)


def report_on(profile, fault, **settings):
    corpus = corpus_of(profile)
    transport = InProcess.faulty(corpus.suites[profile].profile, fault)
    with Run(corpus, transport, Settings(**settings)) as run:
        return run.execute()


def specimen(profile, choices):
    start = import_module(f"quorumkit.profiles.{profile}.faults").SPECIMEN
    return Fault(name="specimen", mistake="", breaks=(), start=start, choices=choices)


def failing(entries):
    return [name for name, entry in entries.items() if entry.status in FAILING]


def unspecified(profile, features, choices, *, most=None):
    """For each sweep: its string, its size, and the scenarios that the predicate turns down."""
    corpus = corpus_of(profile)
    suite = corpus.suites[profile]
    judge = Judge(suite, Claim(profile, features, choices))
    for check in corpus.checks.values():
        if check.kind == "sweep" and is_claimed(judge.claim, check.features, check.choices):
            context = Context(features=features, choices=choices, deep=False, random=Random(0))
            size, refused = 0, []
            for steps in islice(check.generator.scenarios(context), most):
                size += 1
                if not judge.admits(suite.bind(steps), check.level):
                    refused.append(steps)
            yield check, size, refused


def _soundness(profile, depth):
    corpus = corpus_of(profile)
    suite = corpus.suites[profile]
    for problem in lint(corpus):
        print("LINT", problem)
    covered = {id for check in corpus.checks.values() if check.probes for id in check.requirements}
    print("requirements with no fixture:", sorted(suite.spec.requirements.keys() - covered))
    every = frozenset(suite.profile.features) - set(suite.profile.command_features)
    for features in (frozenset(), every) if depth != "fixtures" else ():
        for check, size, refused in unspecified(profile, features, next(suite.every_choice({}))):
            if refused or features:
                note = f"; {len(refused)} NOT ADMITTED, e.g. {refused[0]!s:.500}" if refused else ""
                print(f"{size:>7} {check.name} ({len(features)} features){note}")
    for choices in suite.every_choice({}):
        start = time.process_time()
        report = report_on(profile, specimen(profile, choices), depth=depth)
        seconds = time.process_time() - start
        print(f"specimen {choices}: {report.verdict}, {report.totals}, {seconds:.1f} CPU-s")
        if failing(report.checks):
            print(*terminal.render(report, quiet=True), sep="\n")
            return


def _strength(profile, faults, depth, show):
    killers, counts, by_fixtures = set(), [], 0
    for fault in faults:
        report = report_on(profile, fault, depth=depth)
        checks, broken = failing(report.checks), failing(report.requirements)
        kinds = sorted({report.checks[name].kind for name in checks})
        killers.update(checks)
        counts.append(len(broken))
        by_fixtures += "fixture" in kinds
        flag = "ok" if set(broken) & set(fault.breaks) else "MISNAMED" if checks else "MISSED"
        flag += " WIDE" if len(broken) > 4 else ""
        print(f"{flag:9} {fault.name} {fault.breaks} -> {' '.join(broken)} by {kinds}", flush=True)
        if show:
            print(*terminal.render(report, quiet=True), sep="\n")
    print(f"{by_fixtures} of {len(faults)} by fixtures; median {statistics.median(counts)} named")
    return killers


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile")
    parser.add_argument("faults", nargs="*", help="only these, and no test of soundness")
    parser.add_argument("--fixtures-only", action="store_true", help="quick: nothing generated")
    parser.add_argument("--sound-only", action="store_true", help="lint and the specimen only")
    parser.add_argument("--show", action="store_true", help="print each fault's report")
    arguments = parser.parse_args()
    depth = "fixtures" if arguments.fixtures_only else "standard"
    corpus = corpus_of(arguments.profile)
    if not arguments.faults:
        _soundness(arguments.profile, depth)
    faults = corpus.suites[arguments.profile].profile.faults()
    faults = [fault for fault in faults if fault.name in (arguments.faults or [fault.name])]
    if faults and not arguments.sound_only:
        killers = _strength(arguments.profile, faults, depth, arguments.show)
        for name, check in corpus.checks.items():
            if (
                name not in killers
                and not arguments.faults
                and (check.probes or depth != "fixtures")
            ):
                print("never failed:", name)


if __name__ == "__main__":
    main()
