"""A genome as vector art. docs/export.md has the method.

`layers` follows the picture's parts and paints, `levels` cuts each paint's share into steps, and
`contours` draws curves round those. The result is a `scene`, which `files/` writes out.
"""
