"""What the Copy button gives for each example of the API reference runs by itself."""

import matplotlib.pyplot as plt
import pytest

pytestmark = pytest.mark.browser

# The button copies by selecting its text in a hidden field.
COPY_ALL = """buttons => {
  const copied = [];
  document.execCommand = () => copied.push([...document.querySelectorAll("textarea")].at(-1).value);
  buttons.forEach(button => button.click());
  return copied;
}"""


def test_each_copied_example_runs_in_a_fresh_namespace(served, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page.goto(f"{served}book/api.html")
    examples = page.locator("div.highlight", has_text=">>>")
    copied = examples.locator("button.copybtn").evaluate_all(COPY_ALL)
    assert len(copied) == examples.count() > 0
    faults = {}
    for code in copied:
        try:
            exec(code, {"__name__": "__main__"})
        except Exception as error:
            faults[code] = repr(error)
        plt.close("all")
    assert faults == {}
