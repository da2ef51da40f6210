"""MARS as scikit-learn estimators, for pipelines, grid searches and comparisons.

Tables are read as `marslite.fit` reads them: columns are matched by name, and may hold text and
gaps. Plots, `explain` and `export` take a fitted estimator as it is.
"""

try:
    from marslite.estimators.average import MARSAverageClassifier, MARSAverageRegressor
    from marslite.estimators.mars import MARSClassifier, MARSRegressor
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("The estimators need the extra marslite[sklearn].") from error

__all__ = ["MARSAverageClassifier", "MARSAverageRegressor", "MARSClassifier", "MARSRegressor"]
