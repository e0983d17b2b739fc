"""The script that a project's Python runs. It lends that Python the kit's own packages.

Putting their folder on `sys.path` would also lend every library that is installed beside them.
The arguments are the folder of each package, and then those of `project.serve`.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder


class _Lender:
    def __init__(self, folders: dict[str, str]) -> None:
        self.folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self.folders[name]]) if name in self.folders else None


if __name__ == "__main__":
    kit, reference, common, module, name, *own_host = sys.argv[1:]
    lender = _Lender(
        {"quorumkit": kit, "quorumkit_reference": reference, "_quorumkit_common": common}
    )
    sys.meta_path.insert(0, lender)
    from quorumkit._kit.host.project import serve

    # The host has what it needs. If the project has a quorumkit, the adapter must get that one.
    sys.meta_path.remove(lender)
    sys.meta_path.append(lender)
    for lent in [each for each in sys.modules if each.partition(".")[0] in lender.folders]:
        del sys.modules[lent]
    serve(module, name, own_host)
