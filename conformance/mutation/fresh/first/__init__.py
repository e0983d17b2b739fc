"""The first batch, with which the disguises were developed."""
