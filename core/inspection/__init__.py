"""What each gene does to the picture."""
