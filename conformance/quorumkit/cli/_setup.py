"""Turns the shared options into a corpus, a transport and a run."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from quorumkit.adapters import Traits, Transport
from quorumkit.adapters._process import split_command
from quorumkit.adapters._secrets import shown_command
from quorumkit.adapters.executable import Executable
from quorumkit.cli._console import complain
from quorumkit.cli._options import TRANSPORTS
from quorumkit.corpus import Corpus, load_corpus
from quorumkit.corpus.editions import NEWEST
from quorumkit.errors import BadUsage
from quorumkit.gating.baseline_file import Baseline, read_baseline
from quorumkit.running import Run, Settings
from quorumkit.running.collector import tuned_for_loading
from quorumkit.running.reference import reference_transport

Options = Mapping[str, Any]
"""As click gives them. A command that lacks an option gets that option's default."""

NO_ADAPTER = (
    "no adapter is named, so there is nothing to test. "
    "Give --exec, --python, --url or --gate-cli, here or in quorumkit.toml."
)


def baseline_from(options: Options) -> Baseline | None:
    """`None` when none is named, or when it is about to be written for the first time."""
    path = options["baseline"]
    if path is None or (options["update_baseline"] and not (path.exists() and path.stat().st_size)):
        return None
    return read_baseline(path)


def corpus_from(options: Options, baseline: Baseline | None = None) -> Corpus:
    fixtures = options.get("fixtures", ())
    if options.get("no_builtin") and not fixtures:
        raise BadUsage("--no-builtin leaves no check; name your own with --fixtures")
    edition = options.get("edition") or (baseline.edition if baseline else NEWEST)
    with nullcontext() if options.get("is_guest") else tuned_for_loading():
        corpus = load_corpus(fixtures, edition=edition, built_in=not options.get("no_builtin"))
    for why in corpus.broken.values():
        complain(f"going on without a profile: {why}")
    return corpus


def settings_from(options: Options) -> Settings:
    return Settings(
        depth=options.get("depth", "standard"),
        seed=options.get("seed", 0),
        profiles=tuple(options.get("profile", ())),
        checks=tuple(options.get("check", ())),
        requirements=tuple(options.get("requirement", ())),
        features=tuple(options.get("feature", ())),
        choices=tuple(options.get("choice", ())),
        fixtures=tuple(map(str, options.get("fixtures", ()))),
        shard=options.get("shard"),
        strict=options.get("strict", False),
        jobs=_jobs(options),
    )


def _jobs(options: Options) -> int:
    """One for a command that has no --jobs, and else one for each core unless it is given."""
    affinity = getattr(os, "sched_getaffinity", None)
    return options.get("jobs", 1) or (len(affinity(0)) if affinity else os.cpu_count() or 1)


def transports_in(options: Options) -> list[str]:
    return [name for name in TRANSPORTS if options.get(name) is not None]


def transport_from(options: Options) -> Transport:
    """Raises `BadUsage` unless the options name exactly one adapter."""
    given = transports_in(options)
    if len(given) > 1:
        flags = " and ".join(f"--{name.replace('_', '-')}" for name in given)
        raise BadUsage(f"{flags} each name an adapter; give one")
    timeout = options.get("timeout", 10.0)
    if given and given != ["url"] and options.get("header"):
        complain("only --url sends headers, so those given are not used")
    if given == ["exec"]:
        command = split_command(options["exec"])
        traits = Traits(name="exec", arguments=("--exec", shown_command(command)))
        return Executable(command, traits, timeout)
    if given == ["python"]:
        from quorumkit.adapters.python import host_command

        traits = Traits(name="python", arguments=("--python", options["python"]))
        return Executable(host_command(options["python"]), traits, timeout)
    if given == ["url"]:
        from quorumkit.adapters.web import Web

        return Web(options["url"], options.get("header", ()), timeout, options.get("jobs") or 1)
    if given == ["gate_cli"]:
        from quorumkit.profiles.gate.command import GateCommand

        command = split_command(options["gate_cli"])
        return GateCommand(command, timeout=timeout, jobs=_jobs(options))
    raise BadUsage(NO_ADAPTER)


def run_from(
    options: Options, baseline: Baseline | None = None, *, or_the_reference: bool = False
) -> Run:
    if or_the_reference and not transports_in(options):
        corpus = corpus_from(options, baseline)
        return Run(corpus, reference_transport(corpus), settings_from(options))
    transport = transport_from(options)
    with transport.starting_early() if isinstance(transport, Executable) else nullcontext():
        return Run(corpus_from(options, baseline), transport, settings_from(options))
