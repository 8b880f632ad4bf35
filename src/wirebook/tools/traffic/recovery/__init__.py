"""Reading on where a capture misses a stream's start, or bytes in its middle."""
