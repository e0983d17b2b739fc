"""Signed statements that an implementation conformed. Needs the extra `sign`."""
