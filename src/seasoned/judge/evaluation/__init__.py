"""Scores a model as a judge, on cases whose right verdict is known."""

from seasoned.judge.evaluation.loading import Case, read_cases, sample, tagged
from seasoned.judge.evaluation.printing import print_report
from seasoned.judge.evaluation.report import Report
from seasoned.judge.evaluation.running import evaluate

__all__ = ["Case", "Report", "evaluate", "print_report", "read_cases", "sample", "tagged"]
