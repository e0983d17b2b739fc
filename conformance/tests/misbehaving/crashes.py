import sys

from _base import serve

serve(lambda reply: sys.exit("the last words"))
