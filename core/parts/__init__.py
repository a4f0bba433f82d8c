"""A picture's parts: reading them from its genes, and editing them. See docs/architecture.md.

`structure` reads. `frames`, `stack`, `coats` and `paints` edit, each through a `Builder`.
`attachment` says which part holds which, `masks` where they show. `kinship` lines up the parts of
two pictures, and `recombination` mixes them. Only `masks` needs numba.
"""
