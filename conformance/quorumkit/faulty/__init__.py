"""For each built-in profile, a second implementation and the written faults that are made from it.

Only the measurements of the suite and `quorumkit catches` import these.
"""
