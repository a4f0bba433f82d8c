"""Data sets: rows to learn from, and rows held back to tell how well that went."""

from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.decoding import Numbers, Substrate
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.problems import Examples, Score, Verdict
from ovule.core.substrate.settings import Settings

Mask: TypeAlias = NDArray[np.bool_]

FEW_ROWS = 10
"""With fewer held back, some generation would guess their classes by luck."""
_ROWS_SCORED = 2_048  # Enough to rank a generation; learning draws on all rows.


class _Result(NamedTuple):
    errors: Numbers
    """For each thing to predict. For a value, the mean squared error in units of its variance.
    For a class, the mean of the share that is wrong and of half the Brier score."""
    figures: Numbers
    """For each, the accuracy, or the root mean squared error in the user's units."""


class DataSet(Struct, frozen=True, dict=True, eq=False):
    """Make one with `data_set`. `x` and `y` are in the user's units, as `encoding` describes."""

    name: str
    encoding: Encoding
    x: Floats
    y: Floats
    """(row, thing to predict)."""
    held_back: Mask
    notes: tuple[str, ...] = ()
    """What the user should know of how it was read, such as columns that were left out."""
    doubtful: tuple[str, ...] = ()
    """A table's columns that look as if they would mislead. Each is left out unless it is kept."""

    def __repr__(self) -> str:
        return f"<DataSet {self.name!r}: {len(self.x):,} rows>"

    @property
    def measure(self) -> str:
        if min(self.encoding.widths) > 1:
            return "accuracy"
        return "RMS error" if len(self.encoding.targets) == 1 else "error"

    @property
    def left_out(self) -> list[str]:
        """The `doubtful` columns that are no inputs."""
        inputs = {column.name for column in self.encoding.inputs}
        return [name for name in self.doubtful if name not in inputs]

    @cached_property
    def examples(self) -> Examples:
        return self._examples(~self.held_back)

    @cached_property
    def different_held_back(self) -> int:
        """How many rows are held back, if those with equal inputs count once."""
        return len({hash(self.x[at].tobytes()) for at in np.flatnonzero(self.held_back)})

    def score(self, network: Substrate, seed: int) -> Score:
        trained = self._result(network, self._scored)
        # No value is within a bar of 0, so only classes are known to be solved this early.
        solves = self._passes(trained, 0.0) and self._passes(self._result(network, self._held), 0.0)
        return Score(float(trained.errors.mean()), solves=solves)

    def judge(self, network: Substrate, score: Score, settings: Settings) -> Verdict:
        trained, held = self._result(network, self._scored), self._result(network, self._held)
        # One far-off row among the trained would make any error on the others look small.
        variance = self._held.targets.var(axis=None if self.encoding.output_map else 0)
        bar = settings.solved_below**2
        solved = self._passes(trained, bar) and self._passes(held, bar * np.minimum(variance, 1))
        half_a_row = 0.5 * float(self._is_class.mean()) / len(self._held.inputs)
        on_held = float(held.errors.mean()), self._figure(held), half_a_row
        return Verdict(score.error, self._figure(trained), solved, *on_held)

    def held_back_figures(self, network: Substrate) -> Numbers:
        """For each thing to predict, the accuracy, or the RMS error in the user's units."""
        return self._result(network, self._held).figures

    def _passes(self, result: _Result, bar: float | Numbers) -> bool:
        """Whether every class is right, by more than luck, and every value's error under `bar`."""
        is_right = bool(np.where(self._is_class, result.figures == 1, result.errors < bar).all())
        return is_right and (self.measure != "accuracy" or self.different_held_back >= FEW_ROWS)

    @cached_property
    def _is_class(self) -> Mask:
        return np.array(self.encoding.widths) > 1

    @cached_property
    def _scored(self) -> Examples:
        inputs, targets, widths = self.examples
        rows = np.random.default_rng(0).permutation(len(inputs))[:_ROWS_SCORED]
        return Examples(inputs[rows], targets[rows], widths)

    @cached_property
    def _held(self) -> Examples:
        return self._examples(self.held_back)

    def _examples(self, rows: Mask) -> Examples:
        encoding = self.encoding
        inputs, targets = encoding.scaled(self.x[rows]), encoding.scaled_targets(self.y[rows])
        return Examples(inputs, targets, encoding.widths)

    def _result(self, network: Substrate, examples: Examples) -> _Result:
        inputs, targets, widths = examples
        outputs = network(inputs).reshape(len(inputs), -1)
        predictions = self.encoding.predictions(outputs)
        errors = np.square(predictions - targets).mean(axis=0)
        figures = np.sqrt(errors) * [column.scale for column in self.encoding.targets]
        ends = np.cumsum(widths)
        for at in np.flatnonzero(self._is_class):
            scores, wanted = (
                outputs[:, ends[at] - widths[at] : ends[at]],
                targets[:, at].astype(int),
            )
            chances = np.exp(scores - scores.max(axis=1, keepdims=True))
            chances /= chances.sum(axis=1, keepdims=True)
            chances[np.arange(len(wanted)), wanted] -= 1
            figures[at] = np.mean(predictions[:, at] == wanted)
            errors[at] = (1 - figures[at] + np.square(chances).sum(axis=1).mean() / 2) / 2
        return _Result(errors, figures)

    def _figure(self, result: _Result) -> float:
        if self.measure == "accuracy":
            return float(result.figures.mean())
        if self.measure == "RMS error":
            return float(np.sqrt(np.square(result.figures).mean()))
        return float(result.errors.mean())
