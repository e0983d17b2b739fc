"""The second batch, which was held back until the disguises were complete."""
