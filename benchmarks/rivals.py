"""The methods that an average of MARS models is measured against, each at its defaults."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer

from benchmarks.held_out import Fitter


def _encoder(numbers: Any) -> Any:
    """Make indicators of the categories, and pass the other columns through `numbers`."""
    indicators = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    categories = make_column_selector(dtype_include="category")
    return make_column_transformer((indicators, categories), remainder=numbers)


def boosting(X: pd.DataFrame, y: pd.Series) -> Any:
    """Fit scikit-learn's gradient boosting, which reads categories itself."""
    return HistGradientBoostingRegressor(random_state=0).fit(X, y)


def forest(X: pd.DataFrame, y: pd.Series) -> Any:
    """Fit a random forest."""
    return make_pipeline(_encoder("passthrough"), RandomForestRegressor(random_state=0)).fit(X, y)


def splines(X: pd.DataFrame, y: pd.Series) -> Any:
    """Fit additive cubic splines, with a ridge penalty chosen by leave-one-out."""
    ridge = RidgeCV(alphas=np.logspace(-4, 4, 17))
    return make_pipeline(_encoder(SplineTransformer()), ridge).fit(X, y)


def explainable_boosting(X: pd.DataFrame, y: pd.Series) -> Any:
    """Fit the Explainable Boosting Machine, in this process so that its time is counted."""
    from interpret.glassbox import ExplainableBoostingRegressor

    return ExplainableBoostingRegressor(n_jobs=1).fit(X, y)


RIVALS: dict[str, Fitter] = {
    "boosting": boosting,
    "forest": forest,
    "splines": splines,
    "EBM": explainable_boosting,
}
