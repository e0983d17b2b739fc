"""Finds, from an implementation's answers, which features it has and which choices it makes."""
