import sys
from pathlib import Path

from _base import serve

if Path("pids").exists():
    sys.exit("the lock is taken")
serve(lambda reply: sys.exit(1))
