"""The Draw workspace."""
