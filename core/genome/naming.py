"""Genes in plain words."""

from ovule.core.genome.model import Gene, Genome, Link, Node


def find(genome: Genome, gene: Gene) -> Node | Link | None:
    if isinstance(gene, str):
        return next((node for node in genome.nodes if node.id == gene), None)
    return next((link for link in genome.links if link.key == gene), None)


def name_of(gene: Node | Link) -> str:
    """Like "wing: width" for a compiled gene, its label for an imported one, else what it is."""
    if gene.part or gene.label:
        kind = "link" if isinstance(gene, Link) else gene.pattern or gene.role or gene.activation
        return ": ".join(filter(None, [gene.part, gene.label or kind]))
    return f"{gene.source} → {gene.target}" if isinstance(gene, Link) else gene.id


def describe(genome: Genome, gene: Gene) -> str:
    """A gene's name, with its weight or its function."""
    found = find(genome, gene)
    if isinstance(found, Link):
        return f"{name_of(found)} = {found.weight:.4g}"
    if isinstance(found, Node):
        formula = found.activation.formula
        return f"{name_of(found)}\n{formula}, where z is the {found.combine} of its links"
    return f"the input {gene}" if gene in genome.inputs else ""
