import time

from _base import hang_the_first_time, serve

time.sleep(1)
serve(hang_the_first_time)
