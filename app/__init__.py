"""Ovule's command line and window."""
