"""Prints app/window/first_kernels.py, by breeding every seed and seeing what was called."""

import subprocess
import sys

from numba.extending import is_jitted

from ovule.app.gallery import bundled_seeds
from ovule.core import breed, load, random_genomes, render_many

HEAD = '''"""A first grid's kernels, the painter first. `make kernels` writes this file."""

# ruff: noqa: E501
FIRST_KERNELS = ['''
SLOWEST = "ovule.core.rendering.painting:paint"


def main():
    for parent in [*map(load, bundled_seeds()), *random_genomes(2, seed=0)]:
        render_many(breed([parent], 24, seed=0), 32)
    kernels = {
        f"{value.__module__}:{value.__name__}": value
        for name, module in [*sys.modules.items()]
        if name.startswith("ovule.")
        for value in vars(module).values()
        if is_jitted(value)
    }
    if any(each.stats.cache_misses for each in kernels.values()) and not sys.argv[1:]:
        # Compiling gave signatures to what only compiled code calls. Loading does not.
        sys.exit(subprocess.call([sys.executable, "-P", __file__, "again"]))
    calls = [(name, repr(types)) for name, each in kernels.items() for types in each.signatures]
    print(HEAD)
    for name, types in sorted(calls, key=lambda call: (call[0] != SLOWEST, call)):
        print(f'    ("{name}", "{types}"),')
    print("]  # fmt: skip")


if __name__ == "__main__":
    main()
