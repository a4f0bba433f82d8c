"""Genomes as JSON: `codec` reads and writes them, and `migration` brings old ones up to date."""
