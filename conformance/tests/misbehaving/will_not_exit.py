import signal
import time

from _base import serve

signal.signal(signal.SIGTERM, signal.SIG_IGN)
serve()
time.sleep(60)
