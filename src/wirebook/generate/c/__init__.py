"""The C back end: C99 for firmware, with no heap. `files.py` puts it together."""
