"""What is happening in a run, in a few words."""

from ovule.app.grow.runner import Runner
from ovule.core.substrate import DataSet
from ovule.core.substrate.species import is_clearly_better

_GROWN = {"depth": "a new layer", "breadth": "a new sheet", "mapping": "a new mapping"}


def headline_of(runner: Runner, generation: int, growth: str) -> str:
    """`growth` is the kind that the generation's champion has just shown, if any."""
    reports = runner.reports
    if runner.is_finished and generation == len(reports):
        if runner.is_solved:
            return f"✓ Solved in generation {generation}"
        outcome = "Stopped improving by" if runner.is_stalled else "Still unsolved in"
        return f"{outcome} generation {generation}"
    if generation == 1 == len(reports) and not runner.is_running:
        return "Press Run to watch it grow"
    if growth:
        return f"Generation {generation}: {_GROWN[growth]}"
    if generation > 1 and isinstance(runner.setup.task, DataSet):
        before, now = (it.verdict.deciding_error for it in reports[generation - 2 : generation])
        change = "is falling" if is_clearly_better(now, before) else "has stalled"
        return f"Generation {generation}: the error {change}"
    return f"The champion of generation {generation}"
