"""The kinds of change. A move edits a draft, and does nothing if it finds nothing to act on."""
