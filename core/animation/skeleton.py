"""What moves with what in a loop: the anatomy's holders, and what would else be left behind."""

from collections import defaultdict
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.anatomy import LIES_ON, Anatomy
from ovule.core.genome.graph import reachable
from ovule.core.genome.roles import Role
from ovule.core.parts.attachment import Flags

_ABOUT_A_CENTRE = {Role.X, Role.Y, Role.TURN}
_FILLS_THE_PAGE = 0.8
_GAP, _BRIDGES_A_GAP = 6, 0.15
"""Pixels that part a limb from a body that it does not quite touch, and its least share of that."""
_LEAST_SEAM = 8
_SEAMED = 0.45
"""A part with more of its edge along the edges of others, as under line art, cannot move alone."""


class Skeleton:
    def __init__(self, anatomy: Anatomy, names: list[str]) -> None:
        self.anatomy, self.names = anatomy, names
        self._rows = {name: row for row, name in enumerate(names)}
        self._covers = np.array([anatomy.covered(name) for name in names])
        self._near = self.grown(self._covers)
        covers = self._covers.astype(np.float32)
        self.areas = dict(zip(names, covers.sum(axis=1).tolist(), strict=True))
        self._shares = covers @ covers.T / np.maximum(covers.sum(axis=1, keepdims=True), 1)
        self._touches = covers @ self._near.T.astype(np.float32)
        order = [layer.part for stack in anatomy.structure.stacks for layer in stack]
        self._depths = {name: depth for depth, name in enumerate(order)}
        self.holders = {n: h for n, h in anatomy.holders.items() if {n, h} <= self._rows.keys()}
        self._bred = {part.name for part in anatomy.genome.parts if part.grown}
        self.backdrops = self._backdrops()
        self.holders = {
            name: holder
            for name, holder in self.holders.items()
            if holder not in self.backdrops
            and (self._is_copied(name) or not self._is_paired(holder, name))
        }
        self._stick_details_on()
        self._pair_rows_off()
        self.roots = self._join_up()
        """Of the pieces that do not touch one another, the largest first."""
        self._share_shoulders()

    def carried(self, name: str) -> set[str]:
        """A part, and all that hangs from it."""
        held = defaultdict(list)
        for each, holder in self.holders.items():
            held[holder].append(each)
        return reachable([name], held)

    def depth(self, name: str) -> int:
        return 1 + self.depth(self.holders[name]) if name in self.holders else 0

    def cover(self, names: set[str]) -> Flags:
        return np.asarray(self._covers[[self._rows[name] for name in names]].any(axis=0))

    def share(self, name: str, other: str) -> float:
        """How much of a part overlaps another."""
        return float(self._shares[self._rows[name], self._rows[other]])

    def contact(self, name: str) -> Flags:
        """Where a part meets its holder."""
        own, holder = self._rows[name], self._rows[self.holders[name]]
        shared = self._covers[own] & self._covers[holder]
        near = self._covers[holder]
        for _ in range(_GAP):
            if shared.sum() > 3:
                break
            near = self.grown(near)
            shared = self._covers[own] & near
        return np.asarray(shared)

    def is_limb(self, name: str) -> bool:
        """Whether it sticks out of its holder, and could move without tearing."""
        return self.share(name, self.holders[name]) <= LIES_ON and not self._is_seamed(name)

    def _is_seamed(self, name: str) -> bool:
        if not self.anatomy.structure.with_role[Role.EDGE]:
            return False  # Ellipses are drawn to overlap.
        carried = self.carried(name)
        if carried <= self._bred:
            return False  # So are the limbs that breeding grows.
        own = [self._rows[each] for each in carried]
        others = [self._rows[each] for each in {*self.names} - carried - self.backdrops]
        whole = self.cover(carried)
        # Strokes that reach from one part to another, as one path of all a cactus's spines does.
        strokes = [
            row for row in others if self._is_thin[row] and self.names[row] not in self._bred
        ]
        away = whole & ~self.grown(self.grown(self.contact(name)))
        if (self._covers[strokes] & self.grown(away)).sum() > 1:
            return True
        reaching = self._covers[[row for row in own if self._is_thin[row]]] & away
        if (reaching & self._covers[others].any(axis=0)).sum() > _LEAST_SEAM:
            return True
        edges = self._rims[own] & self.grown(~whole)
        edges = np.where(self._is_thin[own, np.newaxis], self._covers[own], edges)
        for rims, beside in ((edges, self._rims[others]), (self._rims[others], edges)):
            near = self.grown(self.grown(np.asarray(beside.any(axis=0))))
            lengths = rims.sum(axis=1)
            if ((rims & near).sum(axis=1) > _SEAMED * lengths)[lengths > _LEAST_SEAM].any():
                return True
        return False

    def is_adrift(self, root: str) -> bool:
        """Whether a piece is well clear of the largest."""
        near = self.grown(self.grown(self.grown(self.cover(self.carried(root)))))
        return not (near & self.cover(self.carried(self.roots[0]))).any()

    def grown(self, flags: Flags) -> Flags:
        """By a pixel on every side."""
        old = flags.reshape(-1, *self.anatomy.size[::-1])
        new = old.copy()
        new[:, 1:] |= old[:, :-1]
        new[:, :-1] |= old[:, 1:]
        new[:, :, 1:] |= old[:, :, :-1]
        new[:, :, :-1] |= old[:, :, 1:]
        return new.reshape(flags.shape)

    @cached_property
    def _rims(self) -> Flags:
        return self._covers & self.grown(~self._covers)

    @cached_property
    def _is_thin(self) -> Flags:
        cores = ~self.grown(self.grown(self.grown(~self._covers)))
        return np.asarray(cores.sum(axis=1) < 0.15 * self._covers.sum(axis=1))

    def _lies_on(self, name: str, other: str) -> bool:
        is_above = self._depths.get(name, 0) < self._depths.get(other, 1)
        is_smaller = self.areas[name] < self.areas[other]
        return is_above and is_smaller and self.share(name, other) > LIES_ON

    def _backdrops(self) -> set[str]:
        """Skies and glows, on which things lie without being held."""
        structure, page = self.anatomy.structure, self._covers.shape[1]
        loose = [name for name in self.names if name not in self.holders]
        under = [name for name in loose if any(self._lies_on(each, name) for each in self.names)]
        holding = {shape.attached_to for shape in structure.shapes.values()}
        glows = {name for name in under if name not in holding and not self._is_copied(name)}
        skies = {name for name in under if self.areas[name] > _FILLS_THE_PAGE * page}
        return glows | skies

    def _folds(self, name: str) -> frozenset[Role]:
        structure = self.anatomy.structure
        return structure.folds(structure.shapes[name].frames[0])

    def _is_copied(self, name: str) -> bool:
        return bool(self._folds(name) & _ABOUT_A_CENTRE)

    def _is_paired(self, holder: str, name: str) -> bool:
        """Whether the holder is a pair of wings, and the part the body between them."""
        return self._is_copied(holder) and self.share(name, holder) < 0.3

    def _stick_details_on(self) -> None:
        """An inner ear is attached to the head, which is larger, but must go with the ear."""
        for name in self.names:
            rows = np.flatnonzero(self._shares[self._rows[name]] > LIES_ON).tolist()
            under = [each for row in rows if self._lies_on(name, each := self.names[row])]
            under = [each for each in under if each not in self.backdrops]
            is_petal = name in self.holders and Role.TURN in self._folds(name)
            if under and not is_petal and name not in self.backdrops:
                best = max(self.share(name, each) for each in under)
                snug = [each for each in under if self.share(name, each) > best - 0.1]
                if (holder := min(snug, key=self.areas.__getitem__)) not in self.carried(name):
                    self.holders[name] = holder

    def _share_shoulders(self) -> None:
        """A hindwing that meets the body where the forewing does must not be swung off it."""
        for name, holder in [*self.holders.items()]:
            body = self.holders.get(holder)
            if not body or not self._is_copied(holder) or Role.REPEAT in self._folds(name):
                continue
            near = self.grown(self.grown(self.contact(name))) & self.cover({name})
            if self.share(name, holder) <= LIES_ON and (near & self._near[self._rows[body]]).any():
                self.holders[name] = body

    def _pair_rows_off(self) -> None:
        """A row of legs belongs to the row of segments, though its first leg touches the head."""
        rows = [name for name in self.names if Role.REPEAT in self._folds(name)]
        for name in [each for each in rows if self.holders.get(each, each) not in rows]:
            larger = [n for n in rows if self.areas[n] > self.areas[name]]
            larger = [n for n in larger if n not in self.carried(name)]
            self.holders[name] = max([self.holders[name], *larger], key=partial(self.share, name))

    def _nearly_touching(self, loose: list[str], joined: list[int]) -> NDArray[np.float32]:
        reach = self._covers[[self._rows[name] for name in loose]]
        is_large = reach.sum(axis=1) > _BRIDGES_A_GAP * self._covers[joined].any(axis=0).sum()
        for _ in range(_GAP - 1):
            reach = self.grown(reach)
        reach &= is_large[:, np.newaxis]
        return np.asarray(reach.astype(np.float32) @ self._covers[joined].T.astype(np.float32))

    def _join_up(self) -> list[str]:
        """Hang each piece that touches a larger one from the part that it touches most."""
        loose = [n for n in self.names if n not in self.holders and n not in self.backdrops]
        loose.sort(key=lambda name: (self._is_copied(name), -self.cover(self.carried(name)).sum()))
        roots = []
        while loose:
            roots.append(loose.pop(0))
            while loose:
                joined = sorted(self._rows[name] for name in self.carried(roots[-1]))
                touches = self._touches[np.ix_([self._rows[name] for name in loose], joined)]
                if not touches.any():
                    touches = self._nearly_touching(loose, joined)
                if not touches.any():
                    break
                own, other = divmod(int(touches.argmax()), len(joined))
                self.holders[loose.pop(own)] = self.names[joined[other]]
        return sorted(roots, key=lambda name: -self.cover(self.carried(name)).sum())
