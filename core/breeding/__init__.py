"""Parents to brood."""
