"""The compiled part of Deep HyperNEAT: painting weights, running a network, and learning."""
