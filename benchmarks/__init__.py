"""Speed measured against peers and baselines in the same run."""
