"""`--gate-cli`: tests an arbiter that is a command, by writing its files and running it."""

from quorumkit.profiles.gate.command._transport import GateCommand

__all__ = ["GateCommand"]
