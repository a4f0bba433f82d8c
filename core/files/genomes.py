"""Writing a genome."""

from ovule.core.files.disk import AnyPath, suffix_among, writing
from ovule.core.formats.codec import to_json
from ovule.core.genome import Genome


def save(genome: Genome, path: AnyPath) -> None:
    """Write a genome as JSON."""
    suffix_among(path, ".json")
    with writing(path) as file:
        file.write(to_json(genome))
