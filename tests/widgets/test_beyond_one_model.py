"""The figures of chapters 15 and 16 show what their chapters promise."""

import numpy as np
import pytest

import marslite
from marslite.datasets import load_ozone
from marslite.widgets.figures.add_members import MAX_MEMBERS, AddMembers
from marslite.widgets.figures.blend_two import BlendTwo
from marslite.widgets.figures.out_of_bag import OutOfBag
from marslite.widgets.figures.three_guesses import ThreeGuesses
from marslite.widgets.figures.turn_v import TurnV
from marslite.widgets.hands_on import freeze, thaw

X, Y = load_ozone(as_frame=False)
SPLIT = X[::2], Y[::2], X[1::2], Y[1::2]


def test_the_mean_gains_the_disagreement_over_its_members():
    figure = AddMembers(*SPLIT, column=3, members=6)
    numbers = figure.scene().numbers
    gain = numbers["Mean error of a member"] - numbers["Error of the mean"]
    assert gain == pytest.approx(np.var(figure.predictions, axis=0).mean()) and gain > 1
    one_fit = marslite.fit(*SPLIT[:2], degree=2).predict(SPLIT[2])
    assert numbers["Error of one fit"] == pytest.approx(np.mean((SPLIT[3] - one_fit) ** 2))


def test_members_added_after_saving_are_those_added_at_once():
    figure = thaw(AddMembers, freeze(AddMembers(*SPLIT)))
    figure.add(2)
    assert figure.scene().numbers == pytest.approx(AddMembers(*SPLIT, members=3).scene().numbers)


def test_members_stop_at_the_limit_and_a_restart_draws_other_rows():
    figure = AddMembers(*SPLIT, members=MAX_MEMBERS + 5)
    first = figure.predictions[0]
    assert len(figure.predictions) == MAX_MEMBERS
    figure.restart()
    assert len(figure.predictions) == 1 and not np.allclose(figure.predictions[0], first)


def test_three_guesses_show_what_their_mean_gains():
    figure = ThreeGuesses()
    assert list(figure.scene().numbers.values()) == pytest.approx([35 / 3, 32 / 3, 1])
    figure.move(2, 12.2)
    assert list(figure.scene().numbers.values()) == pytest.approx([14 / 3, 14 / 3, 0])


def test_only_the_members_that_did_not_see_a_row_predict_it():
    figure = OutOfBag([[1, 2], [3, 4], [5, 9]], [[1, 1], [0, 1], [0, 0]], [0, 5])
    figure.row = 2
    assert list(figure.scene().numbers.values()) == [5, 3, 4]
    with pytest.raises(ValueError, match="unseen"):
        OutOfBag([[1, 2]], [[1, 0]], [0, 5])


def test_a_blend_has_the_error_of_its_mixed_predictions():
    y, members, ramps = np.random.default_rng(0).normal(size=(3, 50))
    errors = [np.mean((y - f) ** 2) for f in (members, (members + ramps) / 2, ramps)]
    figure = BlendTwo(["idle", "ours"], range(50), [[y, members, ramps]] * 2, [[1, 1, 1], errors])
    figure.truth = "ours"
    figure.choose(0.21)
    assert thaw(BlendTwo, freeze(figure)).tried == [[], [0.2]]
    error, disagreement = figure.scene().numbers.values()
    assert error == pytest.approx(np.mean((y - 0.8 * members - 0.2 * ramps) ** 2))
    assert float(disagreement) == pytest.approx(0.16 * np.mean((members - ramps) ** 2), abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_a_slanting_v_is_hard_and_at_degree_1_hopeless(seed):
    def error(angle, degree):
        return TurnV(angle=angle, degree=degree, seed=seed).scene().numbers["Test error"]

    square_on = max(error(0, 2), error(90, 2))
    assert 0.09 < square_on < 0.11
    assert 1.2 * square_on < error(45, 2) < error(45, 1) / 5
