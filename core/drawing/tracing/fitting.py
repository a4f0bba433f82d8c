"""The search: add the ellipse that helps most, refine its neighbours, and replace the weakest."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ovule.core.drawing.tracing import kernels
from ovule.core.drawing.tracing.kernels import CENTRED, PAIRED, SINGLE, Floats, Gains
from ovule.core.drawing.tracing.refining import EllipseStack, Fit, measured, neighbours, refined
from ovule.core.drawing.tracing.target import TraceTarget

MOST_UNASKED = 300
"""The most ellipses that a picture gets when no number is given."""
_LATELY, _SETTLED = 25, 0.035
"""It has enough once so many tries together put right less than this share of what is wrong."""
_STARTS = 10
_NUDGES = 400
_STEPS = 8
_SWAPS = 50
_LUCK = 20
_SPECK = 1.2e-4
"""The share of the target that an ellipse must put right, at the subject's usual contrast."""
_EXACT = 0.96
"""The match with its reflection above which a subject is surely symmetric."""
_TRIAL, _BETTER = 12, 0.7
"""A mirror is a mistake if so many ellipses without it leave only this share of the error."""
_DETAIL = 0.004
"""The share of a symmetric subject that an ellipse must put right to break the symmetry."""
_PREFERENCE = {SINGLE: 0.6, PAIRED: 1.0, CENTRED: 1.15}
_RENT, _ERASER_RENT = 2e-4, 0.04
"""What size costs. A large eraser is invisible in the trace, but shows up in its offspring."""
_CLOSE = 0.96
"""The overlap below which a silhouette is worth a longer search."""


class _Proposal(NamedTuple):
    gain: float
    depth: int
    shape: Floats
    kind: int
    colour: Floats


def fits(target: TraceTarget, ellipses: int) -> Iterator[Fit]:
    """Ever better fits, of at most so many ellipses."""
    search = _Search(target, ellipses)
    fit, failures = search.blank, 0
    for turn in range(2 * ellipses + 4 * _SWAPS):
        full = len(fit.stack.shapes) == ellipses
        trial = search.thinned(fit, _LUCK) if full and turn % 2 else fit
        trial = search.grown(trial, ring=ellipses > 1)
        while len(trial.stack.shapes) > ellipses:
            trial = search.thinned(trial, 2)
        added = len(trial.stack.shapes) - len(fit.stack.shapes)
        failures += 1
        if search.cost(fit) - search.cost(trial) > search.speck * max(added, 0.01):
            fit, failures = trial, 0
            yield fit
        overlap = _overlap(target, fit) if target.is_silhouette else _CLOSE
        patience = min(_SWAPS, 4 * ellipses) * (4 if overlap < _CLOSE else 1)
        if failures > (patience // 2 if full else 5) or turn > 1.5 * ellipses + patience:
            break
    yield search.finished(fit)


def without_false_mirror(target: TraceTarget) -> TraceTarget:
    """A smooth, slanted subject can match its reflection well, and still be spoilt by pairs."""
    if target.mirror != "x" or target.match > _EXACT:
        return target
    plain = target._replace(mirror="")
    paired, alone = (
        min(fit.error for fit in islice(fits_until_recognisable(each), _TRIAL))
        for each in (target, plain)
    )
    return plain if alone < _BETTER * paired else target


def fits_until_recognisable(target: TraceTarget) -> Iterator[Fit]:
    """Ever more ellipses, until the last few have hardly changed the picture."""
    search = _Search(target, MOST_UNASKED)
    fit, errors = search.blank, [search.blank.error]
    for _ in range(3 * MOST_UNASKED // 2):
        trial = search.grown(fit, ring=False)
        if search.cost(fit) - search.cost(trial) > search.speck:
            fit = trial
            yield fit
        errors.append(fit.error)
        lately = errors[-_LATELY:][0] - fit.error
        has_settled = len(errors) > _LATELY and lately < _SETTLED * fit.error
        if has_settled or len(fit.stack.shapes) == MOST_UNASKED:
            break
    yield search.finished(fit)


def _overlap(target: TraceTarget, fit: Fit) -> float:
    drawn, wanted = fit.stack.colours[fit.measurements.owners] > 0.5, target.pixels > 0.5
    return float((drawn & wanted).sum() / max((drawn | wanted).sum(), 1))


class _Search:
    def __init__(self, target: TraceTarget, ellipses: int) -> None:
        self.target = target
        self.rng = np.random.default_rng(0)
        empty = EllipseStack(
            np.zeros((0, 5)), np.zeros(0, np.int64), target.ground[np.newaxis].copy()
        )
        self.blank = measured(target, empty)
        errors = self.blank.measurements.errors
        self.contrast = min(float((errors**2).sum() / max(errors.sum(), 1e-9)), 1.0)
        self.speck = self.contrast * max(_SPECK * errors.size * min(1, 24 / ellipses), 2.5)
        if not target.is_silhouette:
            self.speck /= 4
        self.detail = _DETAIL * self.blank.error * (1 if target.match > _EXACT else 0.15)
        self.sums = np.zeros((errors.shape[0], errors.shape[1] + 1))
        self.dice = self._dice(20 * _NUDGES)

    def grown(self, fit: Fit, ring: bool) -> Fit:
        """With one more ellipse; or two, if one that overshoots and one that mends it do better."""
        best = self._propose(fit, _STARTS)
        if best is None:
            return fit
        stack = fit.stack.with_shape(*best[1:])
        if ring and (bold := self._propose(fit, 2, caution=0.1)):
            rough = measured(self.target, fit.stack.with_shape(*bold[1:]))
            mend = self._propose(rough, 3)
            if mend and fit.error - rough.error + mend.gain > 1.7 * best.gain:
                best, stack = bold, rough.stack.with_shape(*mend[1:])
        return self._settled(stack, best.shape)

    def thinned(self, fit: Fit, luck: float) -> Fit:
        """Without the least useful ellipse, or with `luck` above 1, one of the less useful."""
        worths = fit.measurements.worths[1:] * luck ** self.rng.random(len(fit.stack.shapes))
        return self._without(fit, int((worths - self._dues(fit.stack)).argmin()))

    def finished(self, fit: Fit) -> Fit:
        """Rid of the ellipses that others have made needless, and refined throughout."""
        while len(worths := fit.measurements.worths[1:]) > 1 and worths.min() < self.speck:
            fit = self._without(fit, int(worths.argmin()))
        stack, fussy = fit.stack, self.target.fussy()
        downwards = np.argsort(stack.shapes[:, 1])
        # LAPACK would share larger systems among threads, and round differently for each count.
        for free in np.array_split(downwards, len(downwards) // 19 + 1):
            stack = refined(fussy, stack, free, 3 * _STEPS)
        fit = measured(self.target, stack)
        while len(worths := fit.measurements.worths[1:]) > 1 and worths.min() < 0.2 * self.speck:
            fit = measured(self.target, fit.stack.without(int(worths.argmin())))
        return fit

    def _without(self, fit: Fit, index: int) -> Fit:
        return self._settled(fit.stack.without(index), fit.stack.shapes[index])

    def _settled(self, stack: EllipseStack, around: Floats) -> Fit:
        free = neighbours(self.target, stack, around)
        return measured(self.target, refined(self.target, stack, free, _STEPS))

    def _propose(self, fit: Fit, starts: int, caution: float = 1.0) -> _Proposal | None:
        """The best of ellipses grown from wrong pixels. `caution` weighs the harm that they do."""
        target, owners = self.target, fit.measurements.owners
        wrong = fit.measurements.errors
        if target.is_silhouette:
            wrong = wrong * (wrong > 0.3 * target.weights)
        # Pixels amid other wrong ones are likelier starts than those along a nearly right edge.
        around = np.pad(wrong + 0.005, 1)
        amid = (around[:-2, 1:-1] + around[2:, 1:-1]) * (around[1:-1, :-2] + around[1:-1, 2:])
        odds = np.sqrt(wrong * (amid + 1e-6)).cumsum()
        if odds[-1] <= 0:
            return None
        proposals = []
        for start, pixel in enumerate(odds.searchsorted(self.rng.random(starts) * odds[-1])):
            y, x = divmod(int(pixel), wrong.shape[1])
            colour = target.pixels[y, x].round() if target.is_silhouette else target.pixels[y, x]
            depth = int(owners[y, x]) if start % 2 else len(fit.stack.shapes)
            gains = self._gains(fit, colour, depth, caution)
            for kind in (PAIRED, SINGLE if start % 2 else CENTRED) if target.mirror else (SINGLE,):
                shape = np.array([x + 0.5 - target.axis, y + 0.5, 2, 1, self.rng.uniform(0, np.pi)])
                gain = self._climb(gains, shape, kind, colour)
                breaks_symmetry = target.mirror and kind == SINGLE
                if gain > (self.detail if breaks_symmetry else 0):
                    proposals.append(_Proposal(gain, depth, shape, kind, colour))
        return max(proposals, key=lambda each: each.gain * _PREFERENCE[each.kind], default=None)

    def _gains(self, fit: Fit, colour: Floats, depth: int, caution: float) -> Gains:
        errors, owners, *_ = fit.measurements
        picture = self.target.pixels, self.target.weights, errors, owners
        is_summed = np.zeros(len(self.sums), bool)
        return Gains(*picture, colour[np.newaxis], depth, caution, self.sums, is_summed)

    def _climb(self, gains: Gains, shape: Floats, kind: int, colour: Floats) -> float:
        target = self.target
        rent = float(self._rents(colour))
        first = self.rng.integers(len(self.dice) - _NUDGES)
        dice = self.dice[first : first + _NUDGES]
        return kernels.climb(
            gains, target.axis, target.bounds_of(kind), kind, rent, dice, shape, np.empty(5)
        )

    def _rents(self, colours: Floats) -> Floats:
        erases = abs(colours - self.target.ground).max(axis=-1) < 0.03
        return np.where(erases, _ERASER_RENT, _RENT) * self.contrast

    def _dues(self, stack: EllipseStack) -> Floats:
        areas = stack.shapes[:, 2] * stack.shapes[:, 3]
        return np.asarray(self._rents(stack.colours[1:]) * areas)

    def cost(self, fit: Fit) -> float:
        return fit.error + float(self._dues(fit.stack).sum())

    def _dice(self, count: int) -> Floats:
        """Rows of a move, a growth, which ends stay put, and a turn."""
        rng = self.rng
        sizes = np.exp(rng.uniform(-3.5, 0, count))
        growths, turns = rng.normal(size=(2, count)) * sizes
        ends = rng.integers(-1, 2, (2, count))
        return np.column_stack([rng.integers(0, 8, count), growths, *ends, turns])
