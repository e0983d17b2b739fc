"""Times the reference library on some work and on ten times that work, and prints the ratios."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, product
from tempfile import TemporaryDirectory

from quorumkit_reference import assent, quorum, sensor, threshold
from quorumkit_reference.clock import ManualClock
from quorumkit_reference.quorum import AuditLog, Electorate, Revote, Strategy, VoteManager
from quorumkit_reference.storage import FileStore, MemoryStore

KEY = b"the key of the benchmark"
Names = list[str]


def members_voting(electorate: Electorate, revote: Revote, names: Names) -> None:
    manager = VoteManager(names, electorate=electorate, revote=revote)
    manager.propose("p", "t", wait_for_all=True)
    for name in names:
        manager.vote("p", name, True)
        manager.status("p")


def open_proposals(electorate: Electorate, names: Names) -> None:
    manager = VoteManager(["a", "b", "c"], electorate=electorate)
    for name in names:
        manager.propose(name, "t")
    for voter, name in product("ab", names):
        manager.vote(name, voter, True)


def joins_and_proposals(electorate: Electorate, names: Names) -> VoteManager:
    manager = VoteManager(["a"], electorate=electorate)
    for name in names:
        manager.join(name)
        manager.propose(name, "t")
    return manager


def leaves(electorate: Electorate, names: Names) -> None:
    manager = VoteManager([*names, "a"], electorate=electorate)
    manager.propose("p", "t", wait_for_all=True)
    for name in names:
        manager.vote("p", name, True)
    for name in names:
        manager.leave(name)


def leaves_and_proposals(electorate: Electorate, names: Names) -> None:
    manager = joins_and_proposals(electorate, names)
    for name in names:
        manager.leave(name)


def everybody_flagged(names: Names) -> None:
    manager = VoteManager(names, revote=Revote.VOID)
    manager.propose("p", "t", wait_for_all=True)
    for name, vote in product(names, (True, False)):
        manager.vote("p", name, vote)


def record(id: str) -> quorum.Record:
    ballots = (quorum.Ballot("a", True),)
    return quorum.Record(id, "t", Strategy.MAJORITY, quorum.Status.APPROVED, 1, 1, ballots)


def large_append(names: Names) -> None:
    log = AuditLog(MemoryStore(), key=KEY)
    log.append(map(record, names))
    log.verify_log()


def single_appends(logs: list[AuditLog], names: Names) -> None:
    for log, name in zip(cycle(logs), names):
        log.append([record(name)])


def appends_in_memory(names: Names) -> None:
    single_appends([AuditLog(MemoryStore(), key=KEY)], names)


def appends_to_files(writers: int, names: Names) -> None:
    with TemporaryDirectory() as folder:
        single_appends([AuditLog(FileStore(folder), key=KEY) for _ in range(writers)], names)


def assent_proposal(recipients: Names, items: Names) -> assent.Proposal:
    terms = assent.Terms(
        id="p",
        version=1,
        recipients=tuple(recipients),
        items=tuple(assent.Item(item, "text") for item in items),
        rule=assent.Rule.MAJORITY,
        expires=1,
        silence_agreed_by=(),
    )
    return assent.Proposal(terms, ManualClock())


def answers(recipients: Names, items: Names) -> None:
    proposal = assent_proposal(recipients, items)
    for recipient, item in product(recipients, items):
        proposal.respond(recipient, item, assent.State.ACCEPTED, digest=proposal.digest)
    proposal.decide()


def grants(names: Names) -> None:
    proposal = assent_proposal(names, ["i"])
    for name in names:
        proposal.delegate(name, "d", ["i"], digest=proposal.digest)
    assent.Proposal.adopt(proposal.record(), ManualClock())


def delegated_answers(names: Names) -> None:
    proposal = assent_proposal(["a"], names)
    proposal.delegate("a", "d", names, digest=proposal.digest)
    for name in names:
        claim = assent.OnBehalfOf("a", (name,))
        proposal.respond(
            "d", name, assent.State.DECLINED, digest=proposal.digest, on_behalf_of=claim
        )


def ballots(names: Names) -> None:
    proposal = threshold.Proposal(
        rule=threshold.Rule.MAJORITY, participants=tuple(names), expires=1
    )
    cast = [threshold.Ballot(name, threshold.Vote.APPROVE) for name in names]
    threshold.evaluate(proposal, cast, now=0)


def readings(topics: Names) -> None:
    node = sensor.Node(sensor.Config(trigger=60, stale_ms=5000), ManualClock())
    for number, topic in enumerate(topics):
        node.receive({"topic": topic, "payload": number})


def for_each_electorate(
    title: str, work: Callable[[Electorate, Names], object]
) -> list[tuple[str, int, Callable[[Names], object]]]:
    return [(f"{title}, `{each}`", 2000, partial(work, each)) for each in Electorate]


WORK: list[tuple[str, int, Callable[[Names], object]]] = [
    *(
        (f"members voting, `{each}`, `{revote}`", 2000, partial(members_voting, each, revote))
        for each, revote in product(Electorate, Revote)
    ),
    *for_each_electorate("open proposals of one type", open_proposals),
    *for_each_electorate("joins, with a proposal after each", joins_and_proposals),
    *for_each_electorate("leaves of members who voted", leaves),
    (
        "leaves and open proposals, `snapshot`",
        2000,
        partial(leaves_and_proposals, Electorate.SNAPSHOT),
    ),
    ("records in one `append`, then `verify_log`", 1000, large_append),
    ("single appends in memory", 1000, appends_in_memory),
    ("single appends to files", 200, partial(appends_to_files, 1)),
    ("single appends to files, two writers in turn", 200, partial(appends_to_files, 2)),
    ("`assent` recipients answering", 2000, lambda names: answers(names, ["i"])),
    ("`assent` items answered", 2000, lambda names: answers(["a"], names)),
    ("`assent` grants, then `adopt`", 2000, grants),
    ("`assent` answers under one grant", 2000, delegated_answers),
    ("`threshold` ballots", 2000, ballots),
    (
        "`sensor` readings from ten sources",
        2000,
        lambda names: readings([each[-1] for each in names]),
    ),
    ("leaves and open proposals, `live` †", 100, partial(leaves_and_proposals, Electorate.LIVE)),
    ("voters flagged on one proposal †", 2000, everybody_flagged),
    ("`sensor` sources †", 200, readings),
]


def seconds(work: Callable[[Names], object], size: int) -> float:
    """Processor time, which neither the disk nor other programs add to."""
    names = [f"n{number}" for number in range(size)]
    start = time.process_time()
    work(names)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="", help="only the rows that have these words")
    parser.add_argument("--times", type=int, default=3, help="each figure is the best of so many")
    arguments = parser.parse_args()
    print("| Work | How many | Milliseconds | For ten times as many | Ratio |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for title, size, work in WORK:
        if arguments.words in title:
            runs = [(seconds(work, size), seconds(work, 10 * size)) for _ in range(arguments.times)]
            once, tenfold = (1000 * min(each) for each in zip(*runs, strict=True))
            figures = f"{size:,} | {once:.1f} | {tenfold:.0f} | {tenfold / once:.1f}"
            print(f"| {title} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
