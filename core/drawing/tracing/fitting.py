"""The search: add the ellipse that helps most, refine its neighbours, and replace the weakest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ovule.core.drawing.tracing import kernels
from ovule.core.drawing.tracing.easel import Easel
from ovule.core.drawing.tracing.kernels import CENTRED, PAIRED, SINGLE, Floats
from ovule.core.drawing.tracing.refining import Fit, Stack, measured, neighbours, refined

_STARTS = 10
_NUDGES = 400
_STEPS = 6
_SPECK = 2e-4
"""The share of the easel that an ellipse must put right, at the subject's usual contrast."""
_DETAIL = 0.006
"""The share of a symmetric subject that an ellipse must put right to break the symmetry."""
_PREFERENCE = {SINGLE: 0.6, PAIRED: 1.0, CENTRED: 1.15}
_ANYWHERE = np.array([-np.inf, -np.inf, np.inf, np.inf])


class _Proposal(NamedTuple):
    gain: float
    depth: int
    shape: Floats
    kind: int
    colour: Floats


def fits(easel: Easel, ellipses: int, erasers: bool = True, enough: float = 1.0) -> Iterator[Fit]:
    """Ever better fits. They end early if a silhouette's overlap reaches `enough`."""
    search = _Search(easel, ellipses, erasers)
    fit, failures = search.blank, 0
    for _ in range(2 * ellipses + 12):
        trial = search.grown(fit, ring=erasers and ellipses > 1)
        while len(trial.stack.shapes) > ellipses:
            trial = search.thinned(trial)
        added = len(trial.stack.shapes) - len(fit.stack.shapes)
        if fit.error - trial.error > search.speck * max(added, 0.01):
            fit, failures = trial, 0
            yield fit
        else:
            failures += 1
        if failures > (3 if len(fit.stack.shapes) < ellipses else 12):
            break
        if enough < 1 and _overlap(easel, fit) >= enough:
            break
    yield search.finished(fit)


def _overlap(easel: Easel, fit: Fit) -> float:
    drawn, wanted = fit.stack.colours[fit.survey.owners] > 0.5, easel.target > 0.5
    return float((drawn & wanted).sum() / max((drawn | wanted).sum(), 1))


class _Search:
    def __init__(self, easel: Easel, ellipses: int, erasers: bool) -> None:
        self.easel, self.erasers = easel, erasers
        self.rng = np.random.default_rng(0)
        empty = Stack(np.zeros((0, 5)), np.zeros(0, np.int64), easel.ground[np.newaxis].copy())
        self.blank = measured(easel, empty)
        errors = self.blank.survey.errors
        contrast = min(float((errors**2).sum() / max(errors.sum(), 1e-9)), 1.0)
        self.speck = contrast * max(_SPECK * errors.size * min(1, 24 / ellipses), 2.5)
        if not easel.is_silhouette:
            self.speck /= 4
        self.sums = np.zeros((errors.shape[0], errors.shape[1] + 1))
        self.dice = self._dice(20 * _NUDGES)

    def grown(self, fit: Fit, ring: bool) -> Fit:
        """With one more ellipse; or two, if one that overshoots and one that mends it do better."""
        best = self._propose(fit, _STARTS)
        if best is None:
            return fit
        stack = fit.stack.with_shape(*best[1:])
        if ring and (bold := self._propose(fit, 2, caution=0.1)):
            rough = measured(self.easel, fit.stack.with_shape(*bold[1:]))
            mend = self._propose(rough, 3)
            if mend and fit.error - rough.error + mend.gain > 1.7 * best.gain:
                best, stack = bold, rough.stack.with_shape(*mend[1:])
        return self._settled(stack, best.shape)

    def thinned(self, fit: Fit) -> Fit:
        """Without one of the least useful ellipses."""
        worths = fit.survey.worths[1:]
        weakest = int((worths * self.rng.uniform(1, 2.5, len(worths))).argmin())
        return self._settled(fit.stack.without(weakest), fit.stack.shapes[weakest])

    def finished(self, fit: Fit) -> Fit:
        """Refined throughout, and rid of the ellipses that others have made needless."""
        stack = fit.stack
        downwards = np.argsort(stack.shapes[:, 1])
        for free in np.array_split(downwards, len(downwards) // 32 + 1):
            stack = refined(self.easel, stack, free, 4 * _STEPS)
        fit = measured(self.easel, stack)
        while len(worths := fit.survey.worths[1:]) > 1 and worths.min() < self.speck:
            fit = self.thinned(fit)
        return fit

    def _settled(self, stack: Stack, around: Floats) -> Fit:
        free = neighbours(self.easel, stack, around)
        return measured(self.easel, refined(self.easel, stack, free, _STEPS))

    def _propose(self, fit: Fit, starts: int, caution: float = 1.0) -> _Proposal | None:
        """The best of ellipses grown from wrong pixels. `caution` weighs the harm that they do."""
        easel, owners = self.easel, fit.survey.owners
        wrong = fit.survey.errors
        if easel.is_silhouette:
            wrong = wrong * ((wrong > 0.3) & (self.erasers or owners == 0))
        # Pixels amid other wrong ones are likelier starts than those along a nearly right edge.
        amid = wrong[1:-1, 1:-1] * (wrong[:-2, 1:-1] + wrong[2:, 1:-1] + 0.01)
        odds = np.sqrt(amid * (wrong[1:-1, :-2] + wrong[1:-1, 2:] + 0.01)).cumsum()
        if not len(odds) or odds[-1] <= 0:
            return None
        proposals = []
        for start, pixel in enumerate(odds.searchsorted(self.rng.random(starts) * odds[-1])):
            y, x = (int(index) + 1 for index in divmod(pixel, amid.shape[1]))
            colour = easel.target[y, x].round() if easel.is_silhouette else easel.target[y, x]
            depth = int(owners[y, x]) if start % 2 else len(fit.stack.shapes)
            kernels.sum_gains(
                easel.target, fit.survey, colour[np.newaxis], depth, caution, self.sums
            )
            for kind in (PAIRED, SINGLE if start % 2 else CENTRED) if easel.mirror else (SINGLE,):
                shape = np.array([x + 0.5 - easel.axis, y + 0.5, 2, 1, self.rng.uniform(0, np.pi)])
                gain = self._climb(shape, kind, colour)
                breaks_symmetry = easel.mirror and kind == SINGLE
                if gain > (_DETAIL * self.blank.error if breaks_symmetry else 0):
                    proposals.append(_Proposal(gain, depth, shape, kind, colour))
        return max(proposals, key=lambda each: each.gain * _PREFERENCE[each.kind], default=None)

    def _climb(self, shape: Floats, kind: int, colour: Floats) -> float:
        easel = self.easel
        bounds = _ANYWHERE if easel.is_silhouette and not colour[0] else easel.bounds
        first = self.rng.integers(len(self.dice) - _NUDGES)
        dice = self.dice[first : first + _NUDGES]
        return kernels.climb(self.sums, easel.axis, bounds, kind, dice, shape, np.empty(5))

    def _dice(self, count: int) -> Floats:
        """Rows of a move, a growth, which ends stay put, and a turn."""
        rng = self.rng
        sizes = np.exp(rng.uniform(-3.5, 0, count))
        growths, turns = rng.normal(size=(2, count)) * sizes
        ends = rng.integers(-1, 2, (2, count))
        return np.column_stack([rng.integers(0, 8, count), growths, *ends, turns])
