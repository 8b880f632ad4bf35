"""Bounds that every layout keeps, and that its users may rely on."""

MAX_SIZE = 2**31 - 1
"""The greatest constant size or count."""
MAX_STRUCT_DEPTH = 32
"""How deep structs and unions may nest in a message, unless they hold themselves."""
