import time

from _base import serve

serve(greet=lambda hello: time.sleep(60))
