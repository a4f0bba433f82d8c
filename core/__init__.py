"""Ovule without a window. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ovule.core import edit
    from ovule.core.breeding import breed, random_genomes
    from ovule.core.errors import OvuleError
    from ovule.core.files.genomes import save
    from ovule.core.files.opening import load
    from ovule.core.genome import Genome
    from ovule.core.rendering import render, render_many

__all__ = [
    "Genome",
    "OvuleError",
    "breed",
    "edit",
    "load",
    "random_genomes",
    "render",
    "render_many",
    "save",
]

_HOMES = {
    "Genome": "genome",
    "OvuleError": "errors",
    "breed": "breeding",
    "load": "files.opening",
    "random_genomes": "breeding",
    "render": "rendering",
    "render_many": "rendering",
    "save": "files.genomes",
}


def __getattr__(name: str) -> object:
    # On demand, because numba takes half a second to import and the window should not wait for it.
    if name == "edit":
        return import_module(f"{__name__}.edit")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
