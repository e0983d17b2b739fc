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
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import workloads

HERE = Path(__file__).parent.absolute()
BIN = Path(sys.executable).parent
KIT = [str(BIN / "quorumkit")]
REFERENCE = ["--exec", shlex.join([str(BIN / "quorumkit-reference"), "serve"])]
JAVASCRIPT = ["node", str(HERE.parent / "examples/threshold-js/adapter.cjs")]
PYTHON = [sys.executable, str(HERE.parent / "examples/threshold-python/adapter.py")]
TIE = "a tied majority vote is inconclusive"
BOWTIE = "bowtie-json-schema"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    """The peak of the largest process."""
    scenarios: int = workloads.CASES

    @property
    def rate(self) -> float:
        return self.scenarios / self.seconds


def once(command: list[str], exits: int = 0) -> Cost:
    with Path("output").open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output, stdin=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != exits:
        sys.exit(f"{shlex.join(command)} failed:\n{Path('output').read_text()[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def median(command: list[str], times: int, exits: int = 0) -> Cost:
    return statistics.median_low(once(command, exits) for _ in range(times))


def kit(*options: str, times: int) -> Cost:
    cost = median([*KIT, "run", *options, "--report", "report.json"], times)
    totals = json.loads(Path("report.json").read_text())["totals"]
    return cost._replace(scenarios=totals["scenarios"])


def bowtie() -> list[str]:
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
    return (
        f"| {work} | {cost.seconds:.2f} | {cost.mebibytes:.0f} | {measured} | {target} | {mark} |"
    )


def table(times: int, *, deep: bool) -> Iterator[str]:
    workloads.write_all()
    peer = bowtie()
    version = subprocess.run([*peer, "--version"], capture_output=True, text=True).stdout.split()[
        -1
    ]
    yield f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores.\n"
    yield "| Work | Seconds | Peak MiB | Ratio | Target | |"
    yield "| --- | ---: | ---: | --- | --- | --- |"
    plain = ["-q", "-p", "no:cacheprovider", "-p", "no:quorumkit"]
    pytest = median([str(BIN / "pytest"), *plain, "test_trivial.py"], times)
    yield row("pytest, 5,000 trivial cases", pytest)
    other = median([*peer, "run", "-i", "direct:null", "cases.jsonl"], times)
    yield row(f"Bowtie {version}, 5,000 cases", other)
    for name, adapter in (("in-process", []), ("through `--exec`", REFERENCE)):
        own = kit("--no-builtin", "--fixtures", "fixtures", *adapter, times=times)
        ratios = own.rate / pytest.rate, own.rate / other.rate
        said = "{:.1f} times as fast as pytest, {:.1f} as Bowtie".format(*ratios)
        yield row(f"5,000 fixture scenarios, {name}", own, said, "4", min(ratios) >= 4)
    pipe = median([sys.executable, str(HERE / "bare_pipe.py"), *JAVASCRIPT], times)
    pipe = pipe._replace(scenarios=workloads.PIPED)
    yield row(f"a bare pipe to the JavaScript adapter, {pipe.scenarios:,} lines", pipe)
    own = kit("--exec", shlex.join(JAVASCRIPT), times=times)
    ratio = own.rate / pytest.rate
    said = f"{ratio:.1f} times pytest's rate, {own.rate / pipe.rate:.2f} of the pipe's"
    yield row(
        f"`threshold` in JavaScript, {own.scenarios:,} scenarios", own, said, "30", ratio >= 30
    )
    bare, own = median([sys.executable, "-c", ""], 21), median([*KIT, "--help"], 21)
    ratio = own.seconds / bare.seconds
    yield row("`quorumkit --help`", own, f"{ratio:.1f} times a bare Python", "8", ratio <= 8)
    yield from _one_fixture(bare)
    yield from _whole_suite(pytest, times, deep=deep)


def _one_fixture(bare: Cost) -> Iterator[str]:
    faulty = Path(PYTHON[1]).read_text().replace('"inconclusive"', '"rejected"')
    Path("faulty.py").write_text(faulty)
    for name, adapter, exits in (
        ("passing, in Python", shlex.join(PYTHON), 0),
        ("failing, in Python", shlex.join([sys.executable, "faulty.py"]), 1),
        ("passing, in JavaScript", shlex.join(JAVASCRIPT), 0),
        ("passing, with six profiles claimed", REFERENCE[1], 0),
    ):
        own = median([*KIT, "run", "--exec", adapter, "--check", TIE], 21, exits)
        ratio = own.seconds / bare.seconds
        said = f"{ratio:.1f} times a bare Python"
        yield row(f"rerunning one fixture, {name}", own, said, "20", ratio <= 20)


def _whole_suite(pytest: Cost, times: int, *, deep: bool) -> Iterator[str]:
    for name, adapter in (("through `--exec`", REFERENCE), ("in-process", [])):
        standard = kit(*adapter, times=times)
        ratio = standard.seconds / pytest.seconds
        work = f"`standard`, {name}, {standard.scenarios:,} scenarios"
        yield row(work, standard, f"{ratio:.1f} times pytest's time", "6", ratio <= 6)
    if deep:
        own = kit("--depth", "deep", times=1)
        tenfold, memory = 10 * standard.rate / own.rate, own.mebibytes / standard.mebibytes
        said = f"{tenfold:.1f} times the time for ten times the scenarios, {memory:.2f} the memory"
        holds = tenfold <= 11 and memory <= 1.2 and own.scenarios >= 10 * standard.scenarios
        yield row(
            f"`deep`, in-process, {own.scenarios:,} scenarios", own, said, "11 and 1.2", holds
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=3, help="each figure is the median of so many")
    parser.add_argument("--no-deep", action="store_true", help="leave out the longest run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for line in table(arguments.times, deep=not arguments.no_deep):
            print(line, flush=True)


if __name__ == "__main__":
    main()
