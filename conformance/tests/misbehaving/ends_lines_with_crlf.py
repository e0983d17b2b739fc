from functools import partial

from _base import say, serve

serve(answer=partial(say, end="\r\n"), greet=partial(say, end="\r\n"))
