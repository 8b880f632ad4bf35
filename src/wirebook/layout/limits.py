"""Bounds that every layout keeps, and that its users may rely on."""

MAX_SIZE = 2**31 - 1
"""The greatest constant size or count."""
MAX_STRUCT_DEPTH = 32
"""How deep structs and unions may nest in a message, unless they hold themselves."""
MAX_FULL_SIZE = 1024
"""The greatest `max-full-size`, and so the most that a peer can make a reader copy with one pointer."""
