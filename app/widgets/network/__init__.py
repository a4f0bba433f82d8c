"""A CPPN as a diagram, for pictures and substrates alike."""

from ovule.app.widgets.network.view import NetworkView

__all__ = ["NetworkView"]
