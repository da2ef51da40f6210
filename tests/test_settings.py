import pytest

from marslite.settings import Settings


@pytest.mark.parametrize(("p", "limit"), [(1, 21), (10, 21), (11, 23), (100, 201), (101, 201)])
def test_the_default_max_terms_grows_with_the_columns_up_to_201(p, limit):
    assert Settings().term_limit(p) == limit


def test_the_default_penalty_is_3_at_every_degree_above_1():
    assert [Settings(degree=degree).knot_penalty(9) for degree in (1, 2, 3, 4)] == [2, 3, 3, 3]
