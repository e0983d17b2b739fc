"""The JSON report and its renderers. Nothing here knows more than what a stored report holds."""
