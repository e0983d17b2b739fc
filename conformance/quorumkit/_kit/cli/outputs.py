"""The files that a command writes. Each is tested before the work, and written independently."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from quorumkit._kit.errors import BadUsage
from quorumkit._kit.report import storage
from quorumkit._kit.report.storage import remove, require_writable


def prepare_reports(paths: Sequence[Path], inputs: Iterable[Path] = ()) -> None:
    """Removes earlier reports, so that a failed command leaves none that looks like its own.

    A report that the command also reads stays. Raises `BadUsage` for one that cannot be written.
    """
    kept = {path.resolve() for path in inputs}

    def prepare(path: Path) -> None:
        require_writable(path)
        storage.check_destination(path)
        if path.is_file() and path.resolve() not in kept:
            remove(path)

    each_in_turn(partial(prepare, path) for path in paths)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raises `BadUsage` if an output is one of the inputs, or lies in a folder that is one."""
    sources = list(inputs)
    for output in outputs:
        for source in sources:
            if output.resolve() == source.resolve():
                raise BadUsage(f"writing {output} would overwrite {source}, which is read")
            if output.resolve().is_relative_to(source.resolve()):
                raise BadUsage(f"writing {output} would change the folder {source}, which is read")


def each_in_turn(actions: Iterable[Callable[[], object]]) -> None:
    """Performs every action, and then raises one `BadUsage` for all of those that failed."""
    failures = []
    for action in actions:
        try:
            action()
        except BadUsage as error:
            failures.append(str(error))
    if failures:
        raise BadUsage("\n".join(failures))
