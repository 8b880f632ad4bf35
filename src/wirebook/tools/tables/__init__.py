"""Decoded traffic as a folder of tables, one for each message."""
