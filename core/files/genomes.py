"""Writing a genome."""

from ovule.core.files.disk import AnyPath, suffix_among, writing
from ovule.core.genome import Genome
from ovule.core.genome.codec import to_json


def save(genome: Genome, path: AnyPath) -> None:
    """Write a genome as JSON."""
    suffix_among(path, ".json")
    with writing(path) as file:
        file.write(to_json(genome))
