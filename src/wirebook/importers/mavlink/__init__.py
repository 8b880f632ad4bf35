"""Translates a MAVLink dialect, with all that it includes, into our own language."""

from wirebook.importers.mavlink.dialect import translate

__all__ = ["translate"]
