"""Pictures as outlines or ellipses. Import the modules when needed: they load numba."""
