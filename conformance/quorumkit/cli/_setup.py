"""Turns the shared options into a corpus, a transport and a run."""

import gc
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from quorumkit.adapters import Traits, Transport
from quorumkit.adapters._process import split_command
from quorumkit.adapters._secrets import shown_command
from quorumkit.adapters.executable import Executable
from quorumkit.adapters.inprocess import InProcess
from quorumkit.cli._options import TRANSPORTS
from quorumkit.corpus import Corpus, load_corpus
from quorumkit.errors import BadUsage
from quorumkit.running import Run, Settings

Options = Mapping[str, Any]
"""As click gives them. A command that lacks an option gets that option's default."""


def corpus_from(options: Options) -> Corpus:
    fixtures = options.get("fixtures", ())
    if options.get("no_builtin") and not fixtures:
        raise BadUsage("--no-builtin leaves no check; name your own with --fixtures")
    # The corpus lives to the end, and looking through it for cycles would double its loading time.
    gc.disable()
    try:
        return load_corpus(fixtures, built_in=not options.get("no_builtin"))
    finally:
        gc.freeze()
        gc.set_threshold(50_000)  # A batch of scenarios is short-lived, and has no cycles either.
        gc.enable()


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
        jobs=options.get("jobs", 1),
    )


def transports_in(options: Options) -> list[str]:
    return [name for name in TRANSPORTS if options.get(name) is not None]


def transport_from(options: Options, corpus: Corpus) -> Transport:
    return _named_transport(options) or _reference(corpus)


def _reference(corpus: Corpus) -> Transport:
    return InProcess.reference([suite.profile for suite in corpus.suites.values()])


def _named_transport(options: Options) -> Transport | None:
    given = transports_in(options)
    if len(given) > 1:
        flags = " and ".join(f"--{name.replace('_', '-')}" for name in given)
        raise BadUsage(f"{flags} each name an adapter; give one")
    timeout = options.get("timeout", 10.0)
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

        return Web(options["url"], options.get("header", ()), timeout)
    if given == ["gate_cli"]:
        from quorumkit.profiles.gate.command import GateCommand

        command = split_command(options["gate_cli"])
        return GateCommand(command, timeout=timeout, jobs=options.get("jobs", 1))
    return None


def run_from(options: Options) -> Run:
    named = _named_transport(options)
    with named.starting_early() if isinstance(named, Executable) else nullcontext():
        corpus = corpus_from(options)
        return Run(corpus, named or _reference(corpus), settings_from(options))
