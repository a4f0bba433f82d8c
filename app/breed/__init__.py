"""The Breed workspace."""
