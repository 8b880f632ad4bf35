"""Reads descriptions in other people's formats.

An importer only makes a model: a `Description` whose nodes are elements of our own language, each with the
file and line that it came from. Nothing later asks where a model came from, so if a format needs something
special further down, the language lacks a feature. To add one, write its module and name it in `reader`.
"""
