"""Measures what the suite catches: mutants of the reference, and the profiles' written faults."""
