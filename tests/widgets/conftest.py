import pytest


@pytest.fixture
def outputs(monkeypatch):
    """A list that receives whatever is displayed, as a dict by MIME type for each output."""
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: shown.append(bundle))
    return shown
