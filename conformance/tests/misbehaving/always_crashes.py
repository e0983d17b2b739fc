import os

from _base import serve

serve(answer=lambda reply: os._exit(1))
