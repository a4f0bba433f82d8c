"""Pictures as outlines or ellipses. Import the modules when needed: they load numba.

`pictures` chooses between the two. For outlines, `palette` finds the colours, `contours` follows
them and `patches` tidies the shapes. For ellipses, `tones` and `target` prepare the picture,
`fitting` searches, `refining` improves what it finds, and `parts` names the result.
"""
