"""Finds the written faults that a fixture catches, and those that no other fixture catches."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from quorumkit._kit.checks import Check
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.plan import Settings
from quorumkit._kit.report.display import printable
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Transport
from quorumkit._kit.transports.inprocess import InProcess


class Suspect(NamedTuple):
    name: str
    mistake: str
    transport: Transport
    settings: Settings
    knows_house_rules: bool = False
    """A written fault does not, so a house check that it fails says nothing about its mistake."""


class Catch(NamedTuple):
    suspect: Suspect
    checks: list[str]
    is_new: bool


def known_faults(suite: Suite, checks: Sequence[Check]) -> Iterator[Suspect]:
    """Yields each written fault under each set of choices that a check needs and it allows."""
    needs = {
        frozenset(check.choices.items()) for check in checks if check.profile == suite.profile.name
    }
    for fault in suite.profile.faults() if needs else ():
        for need in sorted(map(sorted, needs)):
            if all(fault.choices.get(name, value) == value for name, value in need):
                choices = tuple(f"{name}={value}" for name, value in need)
                transport = InProcess.faulty(suite.profile, fault)
                settings = Settings(profiles=(suite.profile.name,), choices=choices)
                yield Suspect(fault.name, fault.mistake, transport, settings)


def users_adapter(transport: Transport, settings: Settings, checks: Sequence[Check]) -> Suspect:
    """The user's adapter as a suspect, limited to those of the checks' profiles that it claims."""
    with closing(transport.connect()) as connection:
        wanted = dict.fromkeys(check.profile for check in checks)
        profiles = tuple(name for name in wanted if name in connection.hello.profiles)
    if not profiles:
        raise BadUsage(f"the adapter does not claim the profile {' or '.join(wanted)}")
    named = " ".join(transport.traits.arguments)
    return Suspect("your adapter", named, transport, replace(settings, profiles=profiles), True)


def caught(suspect: Suspect, checks: Sequence[Check], corpus: Corpus) -> Catch | None:
    with Run(corpus, suspect.transport, replace(suspect.settings, depth="fixtures")) as run:
        planned = [c for c in run.plan.checks if suspect.knows_house_rules or not c.house]
        own = [check for check in planned if check in checks]
        others = [check for check in planned if check not in checks]
        catchers = [name for name, entry in run.results(own) if entry.failures]
        if not catchers:
            return None
        return Catch(suspect, catchers, not any(entry.failures for _, entry in run.results(others)))


def catch_lines(
    suspects: Sequence[Suspect], checks: Sequence[Check], corpus: Corpus
) -> Iterator[str]:
    if not suspects:
        raise BadUsage("the profile has no known faults; name a faulty adapter with an option")
    catches = [catch for each in suspects if (catch := caught(each, checks, corpus))]
    for check in checks:
        own = {catch.suspect.name: catch for catch in catches if check.name in catch.checks}
        yield printable(check.name)
        for name, catch in own.items():
            yield printable(
                f"  {'NEW' if catch.is_new else '   '}  {name}: {catch.suspect.mistake}"
            )
        if check.house and not any(suspect.knows_house_rules for suspect in suspects):
            yield "       not tried: no written fault knows house rules; name your own adapter"
        elif not own:
            yield "       catches none of them"
    total = len({suspect.name for suspect in suspects})
    names = {catch.suspect.name for catch in catches}
    new = names - {catch.suspect.name for catch in catches if not catch.is_new}
    yield ""
    yield f"Caught {len(names)} of {total} faulty adapters, {len(new)} of them new."
