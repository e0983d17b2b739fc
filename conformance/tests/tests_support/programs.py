"""Programs in other languages, which a test skips without, and a plain way to talk to one."""

import json
import shutil
import subprocess

import pytest

GO = pytest.mark.skipif(not shutil.which("go"), reason="needs Go")
NODE = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


def parsed(lines):
    return [json.loads(line) for line in lines.splitlines()]


def replies_of(command, lines):
    """Pipes these lines into an adapter, with no `hello` before them."""
    done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return parsed(done.stdout)
