"""A report, or a matrix of reports, as one page that needs nothing else."""

from quorumkit.reporting.html._contents import Contents
from quorumkit.reporting.html._page import page
from quorumkit.reporting.matrix import Matrix
from quorumkit.reporting.model import Report

__all__ = ["matrix_to_html", "to_html"]


def to_html(report: Report) -> str:
    return page("report.html", script="report.js", report=report, contents=Contents(report))


def matrix_to_html(matrix: Matrix) -> str:
    return page("matrix.html", matrix=matrix)
