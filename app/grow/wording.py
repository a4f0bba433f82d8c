"""The panel's words for a task: its size, its goal, and why it cannot run."""

from contextlib import suppress

from ovule.app.grow.painted_points import is_painted, what_is_missing
from ovule.core.errors import OvuleError
from ovule.core.substrate import DataSet, Objective, Problem
from ovule.core.substrate.environments import Environment
from ovule.core.text import counted


def size_of_data(data: DataSet) -> str:
    image, held = data.encoding.image, int(data.held_back.sum())
    rows = counted(len(data.x), "image" if image else "row")
    inputs = "{} × {}".format(*image) if image else counted(len(data.encoding.inputs), "input")
    return f"{rows} of {inputs}, {held:,} held back"


def goal_of(task: Problem) -> float | None:
    """An environment's threshold. A champion's may be unknown, since it opens without Gymnasium."""
    with suppress(OvuleError):
        return task.threshold if isinstance(task, Environment) else None
    return None


def obstacle(task: Problem) -> str:
    """Why the task cannot run; empty if it can."""
    if is_painted(task):
        return what_is_missing(task)
    if isinstance(task, DataSet) and not len(task.x):
        return "A champion keeps no rows; open its data to run it"
    return "Its objective runs only from Python" if isinstance(task, Objective) else ""
