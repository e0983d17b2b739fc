import os
import time

from _base import serve

serve(lambda reply: (os.close(0), time.sleep(60)))
