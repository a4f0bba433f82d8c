from importlib.resources import files

import numpy as np
import pytest

from ovule.core import OvuleError, breed, load
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.inspection import edits
from ovule.core.inspection.influence import changed_genes, footprint, genes_at, useful_reach
from ovule.core.rendering import View
from support.likeness import change, small

FACE = load(files("ovule.seeds") / "face.svg")


def link(part, label):
    return next(each for each in FACE.links if (each.part, each.label) == (part, label))


def test_a_genes_footprint_lies_on_its_part():
    rows, _ = np.nonzero(footprint(FACE, link("mouth", "width").key, 100, View()) > 0.5)
    assert 65 < rows.min() < rows.max() < 75


def test_a_point_finds_its_parts_genes():
    parts = {each.key: each.part for each in FACE.links}
    assert {parts[key] for key in genes_at(FACE, -0.24, -0.18)} == {"eye"}


def test_a_point_in_an_undrawn_network_finds_the_genes_that_act_only_there():
    nodes = [Node(name, Activation.RELU) for name in ("left", "right", "ink")]
    ends = [("x", "left", -1.0), ("x", "right", 1.0), ("left", "ink", 1.0), ("right", "ink", 1.0)]
    genome = Genome(tuple(nodes), tuple(Link(*each) for each in ends), ("ink",))
    assert set(genes_at(genome, 0.7, 0)) == {("x", "right"), ("right", "ink")}


@pytest.mark.parametrize("label", ["width", "edge", "ink", "stretch along"])
def test_a_weights_range_suits_it_whatever_its_size(label):
    gene = link("head", label)
    reach = useful_reach(FACE, gene.key)
    ends = [edits.with_weight(FACE, gene.key, gene.weight + by) for by in (reach, -reach)]
    assert 0.4 < max(change(small(FACE), small(end)) for end in ends) < 2


def test_only_what_changed_is_marked():
    key = link("nose", "height").key
    assert changed_genes(edits.with_weight(FACE, key, 0.3), FACE) == {key}
    (child,) = breed([FACE], 1, seed=0, vary="mouth")
    parts = {each.key: each.part for each in child.links} | {n.id: n.part for n in child.nodes}
    assert {parts[gene] for gene in changed_genes(child, FACE)} == {"mouth"}


def test_a_new_link_changes_nothing_yet_and_never_closes_a_loop():
    for target in ("head:u", "head:visible"):
        added = edits.with_new_link(FACE, "bias" if "visible" in target else "d", target)
        assert len(added.links) == len(FACE.links) + 1
        assert np.array_equal(small(added), small(FACE))
    with pytest.raises(OvuleError, match="loop"):
        edits.with_new_link(FACE, "ink", "head:u")
