"""Tools for those who write fixtures and profiles."""
