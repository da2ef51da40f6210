import pytest

from marslite.settings import Settings


@pytest.mark.parametrize(("p", "limit"), [(1, 21), (10, 21), (11, 23), (100, 201), (101, 201)])
def test_the_default_max_terms_grows_with_the_columns_up_to_201(p, limit):
    assert Settings().term_limit(p) == limit


def test_products_raise_the_penalty_to_3_unless_they_pay_a_fee():
    assert [Settings(degree, max_share=1).knot_penalty(9) for degree in (1, 2, 3)] == [2, 3, 3]
    assert [Settings(2, textbook=book).knot_penalty(9) for book in (True, False)] == [3, 2]


def test_the_default_penalty_grows_with_a_wide_table():
    assert [round(Settings().knot_penalty(p), 1) for p in (15, 50, 1000)] == [2, 5.6, 14.6]
    assert Settings(textbook=True).knot_penalty(1000) == Settings(penalty=2).knot_penalty(1000) == 2


@pytest.mark.parametrize("share", [0, -0.1, 1.01, float("nan")])
def test_max_share_is_a_share(share):
    with pytest.raises(ValueError, match="max_share must be above 0 and at most 1"):
        Settings(max_share=share)
