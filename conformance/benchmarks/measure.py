"""Measures speed and memory beside the peers, in one run, and prints a Markdown table.

It needs Node.js. Bowtie is installed into an environment of its own.
"""

import argparse
import json
import os
import platform
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple, TypeAlias

import workloads

HERE = Path(__file__).parent.absolute()
BIN = Path(sys.executable).parent
KIT = [str(BIN / "quorumkit")]
REFERENCE = ["--exec", shlex.join([str(BIN / "quorumkit-reference"), "serve"])]
TRANSPORTS = {"in-process": [], "through `--exec`": REFERENCE}
FROM_FILES = ["--no-builtin", "--fixtures", "fixtures"]
JAVASCRIPT = ["node", str(HERE.parent / "examples/threshold-js/adapter.cjs")]
PYTHON = [sys.executable, str(HERE.parent / "examples/threshold-python/adapter.py")]
TIE = "a tied majority vote is inconclusive"
BOWTIE = "bowtie-json-schema"


class Cost(NamedTuple):
    seconds: float
    processor: float
    """The seconds of processor time, in user and system mode, of all its processes."""
    mebibytes: float
    """The peak of the largest process."""
    scenarios: int = workloads.CASES
    steps: int = 0

    @property
    def rate(self) -> float:
        return self.scenarios / self.seconds


Work: TypeAlias = Callable[[], Cost]


def once(command: list[str], exits: int = 0) -> Cost:
    with Path("output").open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output, stdin=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != exits:
        sys.exit(f"{shlex.join(command)} failed:\n{Path('output').read_text()[-2000:]}")
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, mebibytes)


def kit(*options: str, exits: int = 0) -> Cost:
    cost = once([*KIT, "run", *options, "--report", "report.json"], exits)
    totals = json.loads(Path("report.json").read_text())["totals"]
    return cost._replace(scenarios=totals["scenarios"], steps=totals["steps"])


def pytest() -> Cost:
    plain = ["-q", "-p", "no:cacheprovider", "-p", "no:quorumkit"]
    return once([str(BIN / "pytest"), *plain, "test_trivial.py"])


def median(work: Work, times: int) -> Cost:
    return statistics.median_low(work() for _ in range(times))


def beside(work: Work, peer: Work, times: int, figure: str) -> tuple[float, Cost]:
    """The median ratio of one figure of the two, with the cost of the work in that turn.

    They take turns, so that a slow minute of the machine affects both.
    """
    turns = ((work(), peer()) for _ in range(times))
    return statistics.median_low(
        (getattr(own, figure) / getattr(other, figure), own) for own, other in turns
    )


def install_bowtie() -> list[str]:
    """Its current release needs a newer Python than the kit does."""
    for python in filter(None, (shutil.which("python3.13"), sys.executable)):
        if not subprocess.run([python, "-m", "venv", "bowtie"], capture_output=True).returncode:
            break
    subprocess.run(["bowtie/bin/pip", "install", "--quiet", BOWTIE], check=True)
    return ["bowtie/bin/bowtie"]


def row(
    work: str, cost: Cost, measured: str = "", target: str = "", holds: bool | None = None
) -> str:
    mark = {None: "", True: "met", False: "**missed**"}[holds]
    figures = f"{cost.seconds:.2f} | {cost.processor:.2f} | {cost.mebibytes:.0f}"
    return f"| {work} | {figures} | {measured} | {target} | {mark} |"


class Table:
    """Each of `PARTS` is a method that yields rows."""

    PARTS = ("fixtures", "bowtie", "javascript", "start", "standard", "profiles", "bugs", "deep")

    def __init__(self, times: int) -> None:
        self._times = times

    def lines(self, parts: Sequence[str]) -> Iterator[str]:
        machine = f"{platform.machine()}, {os.cpu_count()} cores"
        yield f"Python {platform.python_version()} on {machine}.\n"
        yield "| Work | Seconds | Processor | Peak MiB | Ratio | Target | |"
        yield "| --- | ---: | ---: | ---: | --- | --- | --- |"
        for part in parts:
            yield from getattr(self, part)()

    def fixtures(self) -> Iterator[str]:
        yield row("pytest, 5,000 trivial cases", median(pytest, self._times))
        for name, adapter in TRANSPORTS.items():
            ratio, own = beside(partial(kit, *FROM_FILES, *adapter), pytest, self._times, "rate")
            said = f"{ratio:.1f} times as fast as pytest"
            yield row(f"5,000 fixture scenarios, {name}", own, said, "6", ratio >= 6)

    def bowtie(self) -> Iterator[str]:
        command = install_bowtie()
        version = subprocess.check_output([*command, "--version"], text=True).split()[-1]
        work = partial(once, [*command, "run", "-i", "direct:null", "cases.jsonl"])
        ratio, cost = beside(work, partial(kit, *FROM_FILES, *REFERENCE), self._times, "seconds")
        said = f"{ratio:.1f} times the time of those through `--exec`"
        yield row(f"Bowtie {version}, 5,000 cases", cost, said, "6", ratio >= 6)

    def javascript(self) -> Iterator[str]:
        bare_pipe = partial(once, [sys.executable, str(HERE / "bare_pipe.py"), *JAVASCRIPT])
        pipe = median(bare_pipe, self._times)._replace(scenarios=workloads.PIPED)
        yield row(f"a bare pipe to the JavaScript adapter, {pipe.scenarios:,} lines", pipe)
        work = partial(kit, "--exec", shlex.join(JAVASCRIPT))
        ratio, own = beside(work, pytest, self._times, "rate")
        name = f"`threshold` in JavaScript, {own.scenarios:,} scenarios"
        said = f"{ratio:.1f} times pytest's rate, {own.rate / pipe.rate:.2f} of the pipe's"
        yield row(name, own, said, "50", ratio >= 50)

    def start(self) -> Iterator[str]:
        def beside_bare(name: str, command: list[str], target: int, exits: int = 0) -> str:
            bare = partial(once, [sys.executable, "-c", ""])
            ratio, own = beside(partial(once, command, exits), bare, 21, "seconds")
            return row(name, own, f"{ratio:.1f} times a bare Python", str(target), ratio <= target)

        yield beside_bare("`quorumkit --help`", [*KIT, "--help"], 8)
        faulty = Path(PYTHON[1]).read_text().replace('"inconclusive"', '"rejected"')
        Path("faulty.py").write_text(faulty)
        for name, adapter, exits in (
            ("passing, in Python", shlex.join(PYTHON), 0),
            ("failing, in Python", shlex.join([sys.executable, "faulty.py"]), 1),
            ("passing, in JavaScript", shlex.join(JAVASCRIPT), 0),
            ("passing, with six profiles claimed", REFERENCE[1], 0),
        ):
            command = [*KIT, "run", "--exec", adapter, "--check", TIE]
            yield beside_bare(f"rerunning one fixture, {name}", command, 20, exits)

    def standard(self) -> Iterator[str]:
        for name, adapter in TRANSPORTS.items():
            ratio, own = beside(partial(kit, *adapter), pytest, self._times, "seconds")
            work = f"`standard`, {name}, {own.scenarios:,} scenarios"
            yield row(work, own, f"{ratio:.1f} times pytest's time", "6", ratio <= 6)

    def profiles(self) -> Iterator[str]:
        for profile in workloads.BUGS:
            own = median(partial(kit, *REFERENCE, "--profile", profile), self._times)
            work = f"`{profile}` alone, {own.scenarios:,} scenarios of {own.steps:,} steps"
            said = f"{own.rate:,.0f} scenarios and {own.steps / own.seconds:,.0f} steps a second"
            yield row(work, own, said)

    def bugs(self) -> Iterator[str]:
        for depth, (profile, bugs) in product(("fixtures", "standard"), workloads.BUGS.items()):
            adapter = [sys.executable, str(HERE / "buggy.py"), profile]
            failing = partial(
                kit, "--depth", depth, "--exec", shlex.join([*adapter, *bugs]), exits=1
            )
            passing = partial(kit, "--depth", depth, "--exec", shlex.join(adapter))
            ratio, own = beside(failing, passing, self._times, "processor")
            said = f"{ratio:.2f} times the processor time with none"
            yield row(f"`{profile}` with three bugs, at `{depth}`", own, said, "2", ratio <= 2)

    def deep(self) -> Iterator[str]:
        standard, own = median(kit, self._times), kit("--depth", "deep")
        tenfold, memory = 10 * standard.rate / own.rate, own.mebibytes / standard.mebibytes
        work = f"`deep`, in-process, {own.scenarios:,} scenarios"
        said = f"{tenfold:.1f} times the time for ten times the scenarios, {memory:.2f} the memory"
        holds = tenfold <= 9.4 and memory <= 1.03 and own.scenarios >= 10 * standard.scenarios
        yield row(work, own, said, "9.4 and 1.03", holds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=3, help="each figure is the median of so many")
    parser.add_argument(
        "--only", nargs="+", choices=Table.PARTS, default=Table.PARTS, help="measure just these"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        workloads.write_all()
        for line in Table(arguments.times).lines(arguments.only):
            print(line, flush=True)


if __name__ == "__main__":
    main()
