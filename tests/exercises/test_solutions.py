"""A hint or a solution is shown when it is asked for, and only that one."""

import pytest

from marslite.exercises import hint, solution
from marslite.exercises.solutions import entry


@pytest.mark.parametrize("number", ["4.2", 4.2, " 4.2 "])
def test_a_hint_does_not_give_the_solution_away(number):
    code = entry("4.2").code
    assert "check_" in code and code in solution(number)._repr_markdown_()
    assert hint(number) and "check_" not in hint(number)
    assert entry("4.3").hint not in solution(number)


def test_an_appendix_has_a_letter():
    assert hint("a.1") == entry("A.1").hint


def test_an_unknown_number_is_named():
    with pytest.raises(ValueError, match=r"no exercise '4\.99'"):
        solution("4.99")
