"""Opening any input and writing any output."""

from ovule.core.files.genomes import save
from ovule.core.files.opening import load

__all__ = ["load", "save"]
