"""Which view shows the answers to which kind of problem."""

from typing import Any

from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.image_view import ImageView
from ovule.app.grow.plane_view import PlaneView, is_plane
from ovule.app.grow.replay_view import ReplayView
from ovule.app.grow.sequence_view import SequenceView
from ovule.app.grow.table_view import TableView
from ovule.app.grow.truth_table import TruthTableView
from ovule.core import limits
from ovule.core.substrate import DataSet, Environment, Problem, Task


def view_for(problem: Problem) -> type[AnswerView[Any]] | None:
    """None if there is nothing to show but the figures."""
    if isinstance(problem, Task):
        return SequenceView if problem.steps > 1 else TruthTableView
    if is_plane(problem) and not problem.encoding.output_map:
        return PlaneView
    if isinstance(problem, DataSet) and problem.encoding.image:
        return ImageView
    if isinstance(problem, DataSet) and max(problem.encoding.widths) <= limits.CLASSES:
        return TableView
    if isinstance(problem, Environment):
        return ReplayView
    return None
