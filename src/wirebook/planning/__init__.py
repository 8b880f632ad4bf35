"""Turns a layout, which says what bytes mean, into a plan, which says how to read and write them."""
