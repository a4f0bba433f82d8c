"""Styles: families of coats, edge bends and grounds. docs/breed.md describes them.

`reading` finds the style that a picture has, and `dressing` gives it another. Each style is a
`recipe` that paints on a `canvas`, in one of the variants that a `manner` stands for.
"""
