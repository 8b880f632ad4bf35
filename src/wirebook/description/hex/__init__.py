"""Bytes as people paste them: plain hex, dumps with offsets, and literals of C and Python.

Text that could mean two things is refused, never guessed at.
"""
