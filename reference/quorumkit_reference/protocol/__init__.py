"""The adapter protocol over the library. Each profile is a module, imported on demand."""
