"""Which view shows the answers to which kind of problem."""

from typing import Any

from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.truth_table import TruthTableView
from ovule.core.substrate import Problem, Task


def view_for(problem: Problem) -> type[AnswerView[Any]] | None:
    """None if there is nothing to show but the figures."""
    if isinstance(problem, Task):
        return TruthTableView
    return None
