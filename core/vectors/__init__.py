"""A genome as vector art, traced from the network's own masks and not from a picture's colours.

`layers` follows the picture's parts and paints, `levels` cuts each paint's share into steps, and
`contours` draws curves round those. The result is a `scene`, which `files/` writes out.
"""
