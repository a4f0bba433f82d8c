import json
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ovule.core import OvuleError
from ovule.core.formats.codec import from_json, to_json
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.crossover import crossover
from ovule.core.genome.graph import prune
from ovule.core.genome.mutation import (
    add_link,
    add_node,
    delete_node,
    mutate_weights,
    random_link,
    without_link,
)
from ovule.core.genome.validation import validated
from support import reference
from support.genomes import random_genome

RING = {
    "format": "ovule-genome",
    "version": 1,
    "colour": "grey",
    "outputs": ["ink"],
    "nodes": [{"id": "ring", "activation": "sin"}, {"id": "ink", "activation": "identity"}],
    "links": [
        {"source": "d", "target": "ring", "weight": 9},
        {"source": "ring", "target": "ink", "weight": 1.0},
    ],
}


def ring(**changes):
    return json.dumps(RING | changes).encode()


def with_links(*links):
    extra = [
        {"source": source, "target": target, "weight": 1} | more for source, target, more in links
    ]
    return ring(links=RING["links"] + extra)


def delete_link(genome, rng, spared=()):
    link = random_link(genome, rng, spared)
    return without_link(genome, link) if link else genome


def mutated(genome, rng, spared=()):
    return rng.choice(
        [
            lambda: mutate_weights(genome, rng, 1.0, 0.5, spared),
            lambda: add_link(genome, rng, 1.0, spared),
            lambda: add_link(genome, rng, 1.0, spared),
            lambda: delete_link(genome, rng, spared),
            lambda: add_node(genome, rng, list(Activation), spared),
            lambda: delete_node(genome, rng, spared),
        ]
    )()


def test_the_documented_example_draws_rings():
    distance = reference.picture_inputs(16, 16)["d"]
    assert np.allclose(reference.picture(from_json(ring()), 16)[..., 0], abs(np.sin(9 * distance)))


@pytest.mark.parametrize("colour", ["grey", "rgb", "hsb"])
def test_json_reads_back_identical(colour):
    genome = replace(random_genome(1, colour=colour), aspect=1.5)
    assert from_json(to_json(genome)) == genome


def test_a_byte_order_mark_and_unknown_keys_change_nothing():
    assert from_json(b"\xef\xbb\xbf" + ring(artist="someone")) == from_json(ring())


def test_a_genome_cannot_be_changed():
    with pytest.raises(AttributeError):
        from_json(ring()).links[0].weight = 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (ring()[:-20], "damaged"),
        (b"[]", "damaged"),
        (b'{"a":' + b"[" * 100_000, "damaged"),
        (ring(version=3, nodes="anything"), "newer Ovule"),
        (ring(format="other"), "'other'"),
        (ring(colour="rgb"), "3 output"),
        (ring(outputs=["nothing"]), "'nothing'"),
        (ring(nodes=[{"id": "ink", "activation": "swish"}]), "swish"),
        (ring(nodes=[*RING["nodes"], {"id": "x", "activation": "sin"}]), "same id as an input"),
        (ring(nodes=RING["nodes"] * 2), "same id as another node"),
        (ring().replace(b"1.0", b"1e999"), "damaged"),
        (ring().replace(b"1.0", b"NaN"), "damaged"),
        (with_links(("ink", "ring", {})), "cycle"),
        (with_links(("ink", "ink", {})), "cycle"),
        (with_links(("ghost", "ink", {})), "'ghost'"),
        (with_links(("ink", "x", {})), "'x'"),
        (ring(nodes=[{"id": f"{i}", "activation": "sin"} for i in range(24_001)]), "24,000 nodes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_genome_is_refused_with_its_cause(data, cause):
    with pytest.raises(OvuleError, match=cause):
        from_json(data)


def test_a_disabled_link_closes_no_cycle():
    assert len(from_json(with_links(("ink", "ring", {"enabled": False}))).links) == 3


def test_repeated_links_all_count():
    square = [{"source": "x", "target": "ink", "weight": 1}] * 2
    nodes = [{"id": "ink", "activation": "identity", "combine": "product"}]
    genome = from_json(ring(nodes=nodes, links=square))
    assert len({link.key for link in genome.links}) == len(genome.links)
    assert np.allclose(
        reference.picture(genome, 8)[..., 0], reference.picture_inputs(8, 8)["x"] ** 2
    )


@given(st.data())
def test_a_mangled_file_opens_or_is_refused(data):
    text = bytearray(ring())
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text)))
        text[at : at + data.draw(st.integers(0, 6))] = data.draw(st.binary(max_size=4))
    try:
        genome = from_json(bytes(text))
    except OvuleError as error:
        assert str(error)  # noqa: PT017 - either outcome is right
    else:
        assert from_json(to_json(genome)) == genome


@pytest.mark.parametrize("seed", range(20))
def test_no_operator_makes_a_cycle_or_a_loose_end(seed):
    rng = Random(seed)
    population = [random_genome(seed + offset, nodes=5) for offset in range(4)]
    for _ in range(150):
        first, second = rng.sample(population, 2)
        child = rng.choice([first, first, crossover(first, second, rng)])
        child = mutated(child, rng)
        assert validated(child) == child
        population[rng.randrange(4)] = child


def test_spared_nodes_keep_their_links():
    rng, genome = Random(0), random_genome(3)
    spared = {"h0", "h4", "h7"}
    before = [link for link in genome.links if link.target in spared]
    for _ in range(200):
        genome = mutated(genome, rng, spared)
    assert [link for link in genome.links if link.target in spared] == before


def test_each_structural_mutation_does_what_it_says():
    genome, rng = from_json(ring()), Random(0)
    assert len(add_link(genome, rng, 1.0).links) == 3
    assert len(delete_link(genome, rng).links) == 1
    assert delete_node(genome, rng) == Genome((Node("ink", Activation.IDENTITY),), (), ("ink",))
    split = add_node(genome, rng, [Activation.IDENTITY])
    assert len(split.nodes) == 3
    assert np.allclose(reference.picture(split, 8), reference.picture(genome, 8))


def test_weights_move_by_pythons_own_gaussian_draws():
    genome, ours, theirs = random_genome(3), Random(1), Random(1)
    for _ in range(10):
        wanted = [
            it.weight + theirs.gauss(0, 2) if theirs.random() < 0.5 else it.weight
            for it in genome.links
        ]
        assert [it.weight for it in mutate_weights(genome, ours, 2, 0.5).links] == wanted
        assert ours.getstate() == theirs.getstate()


def test_the_same_innovation_in_two_files_lines_up():
    start = Genome((Node("ink", Activation.SIN),), (Link("x", "ink", 1.0),), ("ink",))
    first, second = (
        from_json(to_json(mutate_weights(add_node(start, rng, [Activation.COS]), rng, 1.0)))
        for rng in (Random(1), Random(2))
    )
    assert first != second
    assert crossover(first, second, Random(0), share=1.0) == second


def test_pruning_keeps_the_picture():
    genome = random_genome(5, nodes=20)
    assert len(prune(genome).nodes) < 20
    assert np.array_equal(reference.picture(prune(genome), 8), reference.picture(genome, 8))
