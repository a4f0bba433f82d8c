"""Fitting ellipses to pictures. Import the modules when needed: they load numba."""
