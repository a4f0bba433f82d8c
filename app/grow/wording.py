"""The panel's words for a run's figures, and for why a task cannot run."""

from contextlib import suppress

from ovule.app.grow.painted_points import is_painted, what_is_missing
from ovule.app.grow.painting import counted, plain
from ovule.core.errors import OvuleError
from ovule.core.substrate import DataSet, Objective, Problem
from ovule.core.substrate.environments import Environment


def figure(value: float, measure: str) -> str:
    if measure != "accuracy":
        return plain(value)
    # Rounding must not make one wrong row in thousands look perfect.
    return f"{value:.0%}" if value in (0, 1) else f"{min(max(value, 0.001), 0.999):.1%}"


def short(value: float) -> str:
    """For an axis, where there is room for five characters."""
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if size <= abs(value) < 1000 * size:
            return plain(float(f"{value / size:.2g}")) + suffix
    return plain(value if 1 <= abs(value) < 1000 else float(f"{value:.2g}"))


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
