"""The third batch, which was written after the suite caught all of the first two."""
