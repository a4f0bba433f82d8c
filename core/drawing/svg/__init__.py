"""SVG to drawing."""
