"""Checks for the exercises of chapter 14, your own data.

Only the checks that need pandas import it, so that the first can run in the page.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from marslite.exercises import check, close, require


@check
def check_by_hand(prediction: float, coefficient: float) -> None:
    """Check exercise 14.1."""
    require(not np.isclose(prediction, 6.9), "the gap is filled with 6.0, so the hinge counts too")
    require(not np.isclose(prediction, 8.2), "the plot has no pH, so the gap's indicator is 1")
    advice = "add up the intercept, the hinge at 6.0 and both indicators"
    close(prediction, 6.6, advice, atol=0.005, show=False)
    wrong_way = np.isclose(coefficient, -3.1)
    require(not wrong_way, "at 5.0 the hinge takes more away, so the indicator must take less")
    advice = "how much more does the hinge subtract at 5.0? The indicator must give that back"
    close(coefficient, -0.1, advice, atol=0.005, show=False)


@check
def check_to_kg(to_kg: Callable[..., Any]) -> None:
    """Check exercise 14.2."""
    import pandas as pd

    close(to_kg(pd.Series(["120 kg/ha", "7.5 kg/ha"])), [120, 7.5], "kg/ha needs no conversion")
    close(to_kg(pd.Series(["0.09 t/ha", "40 kg/ha"])), [90, 40], "a tonne is 1000 kg")
    close(to_kg(pd.Series(["10 kg/ha", None])), [10, np.nan], "a gap should stay a gap")
    refused = False
    try:
        to_kg(pd.Series(["10 kg/ha", "90 lb/acre"]))
    except Exception as error:  # the check has wrapped whatever the reader's function raised
        if not isinstance(error.__cause__, ValueError):
            raise
        refused = True
    require(refused, "'90 lb/acre' has an unknown unit, so it should raise a ValueError")


@check
def check_group_rare(group_rare: Callable[..., Any]) -> None:
    """Check exercise 14.3."""
    import pandas as pd

    train = pd.Series(["loam"] * 4 + ["clay"] * 3 + ["peat"] * 2)
    for cells, want, advice in [
        (["loam"], ["loam"], "count the levels in train, however few the new rows are"),
        (["peat"] * 3, ["other"] * 3, "a level with too few rows in train should become 'other'"),
        (["clay"], ["clay"], "a level with exactly min_rows rows in train should stay"),
        (["chalk", "loam"], ["other", "loam"], "a level that train lacks should become 'other'"),
    ]:
        require(list(group_rare(pd.Series(cells), train, 3)) == want, advice)


@check
def check_cost_of_a_gap(cost_of_a_gap: Callable[..., Any]) -> None:
    """Check exercise 14.4."""
    import pandas as pd

    def predict(X: pd.DataFrame) -> Any:
        return (X["day"] + X["ph"].fillna(2.0)).to_numpy()

    X = pd.DataFrame({"day": [1.0, 2.0, 9.0, 4.0], "ph": [5.0, 7.0, np.nan, 6.0]})
    cost = cost_of_a_gap(predict, X)
    require(not np.allclose(cost, 4), "subtract the old prediction from the new one")
    require(not np.allclose(cost, -3), "use only the rows that have a pH: the others cannot change")
    advice = "on the rows that have a pH, average the prediction without it minus that with it"
    close(cost, -4, advice)
