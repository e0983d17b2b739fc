"""The transport behind `--gate-cli`, as the command line makes it."""

import shlex

from quorumkit._kit.cli.options import Options
from quorumkit._kit.cli.running import transport_from


def arbiter_command(words, *, timeout, jobs):
    return transport_from(Options({"gate-cli": shlex.join(words)}, timeout=timeout, jobs=jobs))
