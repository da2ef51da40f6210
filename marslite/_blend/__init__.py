"""Blend an average with two ridge models, which search for nothing and keep all (chapter 15).

A search finds a table's few strong effects, and passes over its many faint ones. A ridge model does
the opposite, so its mistakes differ. `features` lays out its terms, `ridge` fits them, and `shares`
decides how much of each model goes into the blend.
"""
