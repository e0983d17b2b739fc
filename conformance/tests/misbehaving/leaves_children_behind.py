import subprocess

from _base import leave_pid, serve

leave_pid(subprocess.Popen(["sleep", "60"]).pid)
serve()
