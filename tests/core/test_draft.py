"""A draft's shortcuts give what reading its whole genome would."""

from importlib.resources import files
from random import Random

import numpy as np
import pytest

from ovule.core import load, random_genomes
from ovule.core.breeding import BreedOptions
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves.kinds import kinds_for
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import Probe
from ovule.core.genome.graph import prune
from ovule.core.parts.frames import framed
from ovule.core.parts.structure import Structure
from ovule.core.rendering import prepare


@pytest.mark.parametrize("name", ["owl", "centipede", "random"])
def test_a_chain_of_moves_keeps_program_and_links_true_and_the_parent_untouched(name):
    path, rng = files("ovule.seeds") / f"{name}.svg", Random(0)
    genome = framed(load(path) if path.is_file() else random_genomes(1, 0)[0])
    parent = Parent(Draft(genome), BreedOptions(), Probe())
    draft = parent.draft.settled()
    kinds = kinds_for(parent, BreedOptions())
    for _ in range(60):
        rng.choice(rng.choice(kinds).moves)(draft, parent, rng)
        draft = draft.settled(rng.random())
        assert all(
            map(np.array_equal, draft.program(), prepare(draft.genome(links=tuple(draft.links))))
        )
        assert draft.pruned() == prune(draft.genome())
    links = [(index, link) for index, link in enumerate(draft.links) if link.enabled]
    for node in (*genome.inputs, *[node.id for node in draft.nodes]):
        assert draft.into(node) == {link.source: i for i, link in links if link.target == node}
        assert draft.out_of(node) == {link.target: i for i, link in links if link.source == node}
    old, new = Structure(genome), Structure(draft.genome())
    assert {name for name in new.nodes if new.inputs(name) != old.inputs(name)} <= draft.touched()
    assert len(draft.links) > len(genome.links)
    assert parent.draft.genome() == genome
    assert all(map(np.array_equal, parent.draft.program(), prepare(genome)))
