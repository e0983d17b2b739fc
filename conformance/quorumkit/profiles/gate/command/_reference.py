"""Answers the operation `command` with the reference's own command, in this process."""

import contextlib
import io

from quorumkit.plugin import Choices, Result, Step
from quorumkit.profiles.gate.command._files import laid_out
from quorumkit.profiles.gate.command._outcome import Outcome, observed
from quorumkit_reference.cli import main


def answer(step: Step, choices: Choices) -> Result:
    declared = [f"--choice={name}={value}" for name, value in choices.items()]
    with laid_out(step) as (directory, options), contextlib.chdir(directory):
        arguments = ["consilium", "verdict", *declared, *options]
        return observed(step, [_run(arguments) for _ in range(step.get("runs", 1))])


def _run(arguments: list[str]) -> Outcome:
    output, errors = io.BytesIO(), io.BytesIO()
    stdout, stderr = (io.TextIOWrapper(b, "utf-8", write_through=True) for b in (output, errors))
    try:
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
            main(arguments)
    except SystemExit as ending:
        return Outcome(int(ending.code or 0), output.getvalue(), errors.getvalue().decode())
