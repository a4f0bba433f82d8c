"""Drawing to genome."""
