"""Genome to program to values and pixels."""
