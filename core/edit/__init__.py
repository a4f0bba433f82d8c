"""Edits of a bred picture. Each returns a new genome; docs/editing.md describes them."""
