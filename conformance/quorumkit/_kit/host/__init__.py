"""The child process of `--python`, which imports the adapter and serves it.

`own` runs in the kit's Python. The other modules also run in a project's Python, so they and all
that they import need only the standard library of Python 3.8.
"""
