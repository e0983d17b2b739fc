"""The JSON report and its renderers. A renderer reads nothing but the report."""
