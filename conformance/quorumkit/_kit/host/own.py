"""Serves the adapter in the kit's own Python.

The arguments are MODULE and NAME, and then what went wrong in the project's Python, if anything.
"""

import sys

from _quorumkit_common.lines import diverted_stdout
from quorumkit import serve
from quorumkit._kit.host.loading import load, summary

if __name__ == "__main__":
    module, name, *earlier = sys.argv[1:]
    try:
        with diverted_stdout():
            adapter = load(module, name)
        serve(adapter)
    except Exception as error:
        sys.exit("\n".join([*earlier, summary(error)]))
