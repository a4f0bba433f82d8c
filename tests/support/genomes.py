"""Random genomes that use every feature of the format."""

from random import Random

from ovule.core.genome import PICTURE_INPUTS, Activation, Genome, Link, Node


def random_genome(seed, nodes=12, colour="grey", scale=1.0):
    rng = Random(seed)
    ids = list(PICTURE_INPUTS)
    node_genes, link_genes = [], []
    for index in range(nodes):
        combine = "product" if rng.random() < 0.15 else "sum"
        node = Node(f"h{index}", rng.choice(list(Activation)), combine)
        for source in rng.sample(ids, rng.randint(1, 4)):
            link_genes.append(Link(source, node.id, rng.gauss(0, scale), rng.random() > 0.05))
        node_genes.append(node)
        ids.append(node.id)
    rng.shuffle(node_genes)
    outputs = ids[-1:] if colour == "grey" else ids[-3:]
    return Genome(tuple(node_genes), tuple(link_genes), tuple(outputs), colour)
