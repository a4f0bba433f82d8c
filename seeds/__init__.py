"""The bundled drawings."""
