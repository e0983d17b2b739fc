import time

from _base import serve

serve(lambda reply: time.sleep(60))
