"""What the kit and the reference share: the version, text and YAML files, and serving an adapter.

It is private to those two packages, and imports neither.
"""

__version__ = "0.2.0"
