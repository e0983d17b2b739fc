"""What one run of a command left behind, and the results that are read from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quorumkit._json import replaced
from quorumkit.errors import FileProblem
from quorumkit.plugin import Result, Step
from quorumkit.profiles.gate.command._names import stand_ins
from quorumkit_reference.yamlfile import parse_yaml


@dataclass(frozen=True, slots=True)
class Outcome:
    status: int
    stdout: bytes
    stderr: str

    def mapping(self, step: Step) -> Result | None:
        """Standard output, if it is one YAML mapping, with each role under its name in the step."""
        try:
            document = parse_yaml(self.stdout.decode("utf-8-sig"), Path("standard output"))
        except (FileProblem, UnicodeDecodeError):
            return None
        names = {stand_in: name for name, stand_in in stand_ins(step).items()}
        return replaced(document, names) if isinstance(document, dict) else None

    def decision(self, step: Step) -> Result | None:
        """The result of `verdict`, if one was printed. No key of it can make it a refusal."""
        mapping = self.mapping(step) or {}
        mapping.pop("error", None)
        return mapping if "verdict" in mapping else None


def observed(step: Step, runs: Sequence[Outcome]) -> Result:
    """The result of the operation `command`."""
    first = runs[0]
    mapping = first.mapping(step)
    return {
        "status": first.status,
        "silent": not first.stdout,
        "keys": None if mapping is None else sorted(mapping),
        "output": mapping,
        "stderr_lines": sum(bool(line.strip()) for line in first.stderr.split("\n")),
        "identical": all(run.stdout == first.stdout for run in runs),
    }
