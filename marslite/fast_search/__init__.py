"""The fast search: the plain search's answers, from running sums that are kept up to date.

Chapter 9 derives it. `grid` lays out the knots of many columns at once, `sums` finds their hinges'
dot products with any vector, `products` turns those into scores, and `ranking` keeps every
parent's products up to date.
"""

from marslite.fast_search.ranking import FastSearch
from marslite.fast_search.sums import Hinges

__all__ = ["FastSearch", "Hinges"]
