"""Translates a DBC file, the usual database of a CAN bus, into our own language."""

from wirebook.importers.dbc.database import is_dbc, translate

__all__ = ["is_dbc", "translate"]
