from pathlib import Path

from _base import say, serve


def wrong_the_first_time(reply):
    say(reply if Path("seen").exists() else {**reply, "results": [{"approve": 7}]})
    Path("seen").touch()


serve(wrong_the_first_time)
