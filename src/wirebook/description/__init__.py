"""The model of a description: its nodes, their grammar, and the faults found in them."""
