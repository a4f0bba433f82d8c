"""The Edit workspace, in which Draw's tools work on a bred picture."""
