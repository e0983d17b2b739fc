"""The built-in profiles, one package each."""
