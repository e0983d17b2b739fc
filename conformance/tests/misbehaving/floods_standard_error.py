import sys

from _base import say, serve

serve(answer=lambda reply: (sys.stderr.write("noise\n" * 1_000_000), say(reply)))
