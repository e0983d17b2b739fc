"""What happened in a run, besides the result of each check."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Record:
    scenarios: int = 0
    steps: int = 0
    abandoned: dict[str, str] = field(default_factory=dict)
    """Why each profile was given up."""
    notes: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    """What could not be run through no fault of the implementation, and why."""

    def add(self, other: "Record") -> None:
        self.scenarios += other.scenarios
        self.steps += other.steps
        self.abandoned.update(other.abandoned)
        self.notes += other.notes
        self.not_run += other.not_run
