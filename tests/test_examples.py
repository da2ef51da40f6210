"""Every example in a docstring runs as a reader meets it, with no name that it does not define."""

import doctest
import importlib
import pkgutil

import matplotlib.pyplot as plt
import pytest

import marslite

MODULES = ["marslite", *(m.name for m in pkgutil.walk_packages(marslite.__path__, "marslite."))]
# doctest would otherwise lend each example the names of its module.
EXAMPLES = [
    example
    for name in MODULES
    for example in doctest.DocTestFinder().find(importlib.import_module(name), globs={})
    if example.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_runs_in_a_fresh_namespace_and_folder(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, out=report.append)
    plt.close("all")
    assert not result.failed, "".join(report)
