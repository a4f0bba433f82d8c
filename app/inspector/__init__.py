"""The inspector: a picture, the network that paints it, and a hand on its genes."""
