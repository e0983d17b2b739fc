import time

from _base import hang_the_first_time, say, serve


def slowly(reply):
    time.sleep(0.4)
    say(reply)


serve(hang_the_first_time, slowly)
