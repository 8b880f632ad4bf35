"""Limits that the compiler and the generated code share."""

MAX_DEPTH = 100
"""How deep a value of a struct or union that holds itself may nest."""

MAX_FRAME_SIZE = 16 * 1024 * 1024
"""In bytes, unless the description's frame says otherwise."""

MAX_SHIFT = 64

SAFELY_SCALED = 2**50
"""Up to here, dividing by a multiplier and multiplying again gives the same integer."""

MAX_POINTERS = 128
"""How many pointers are followed for one list. The longest DNS name could have 127."""

# Of the search for frames among noise. `runtime.framing.Resync` says what each does.
CREDIT_PER_BYTE = 64
MAX_DEBT_IN_FRAMES = 4
SMALL_FRAME = 2048
LONG_WAIT = 4096
PATIENCE = 0.5
