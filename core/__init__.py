"""Ovule without a window."""
