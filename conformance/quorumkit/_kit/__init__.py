"""The core of the kit. It is private, and knows nothing about voting.

`docs/architecture.md` lists its modules in reading order.
"""
