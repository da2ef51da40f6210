"""Hints and solutions, which live here so that a notebook shows one only when it is asked to.

Each chapter has a Markdown file, with a heading `## 4.2` for each exercise, and under it
`### Hint` and `### Solution`. A solution's last python fence can replace the exercise's cell, and
the text fence after it holds what that code prints.
"""

import re
from dataclasses import dataclass
from pathlib import Path

_ENTRY = re.compile(r"^## (\w+\.\d+)\s+### Hint\n(.*?)^### Solution\n(.*?)(?=^## |\Z)", re.M | re.S)
# The group before the code takes all that it can, so this finds the last python fence.
CODE_AND_OUTPUT = re.compile(
    r"(?P<before>.*)^```python\n(?P<code>.*?)\n```(\s*^```text\n(?P<output>.*?)^```)?", re.M | re.S
)


class Markdown(str):
    """Text that is typeset when it is the last line of a cell."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return str(self)


@dataclass(frozen=True)
class Entry:
    """The hint and the solution of one exercise, as Markdown."""

    hint: str
    solution: str

    @property
    def code(self) -> str:
        """The code that can replace the exercise's cell. A pencil exercise may have none."""
        found = CODE_AND_OUTPUT.match(self.solution)
        return found["code"] if found else ""

    @property
    def output(self) -> str:
        """What that code prints."""
        found = CODE_AND_OUTPUT.match(self.solution)
        return found["output"] or "" if found else ""


def file_of(number: str) -> Path:
    """Return the file for an exercise such as "4.2", or "A.1" in an appendix."""
    chapter = number.partition(".")[0]
    return Path(__file__).with_name(f"ch{chapter.zfill(2) if chapter.isdigit() else chapter}.md")


def entries() -> dict[str, Entry]:
    """Return every exercise's entry, by its number."""
    return {
        number: Entry(hint.strip(), solution.strip())
        for file in sorted(Path(__file__).parent.glob("*.md"))
        for number, hint, solution in _ENTRY.findall(file.read_text(encoding="utf-8"))
    }


def entry(number: str | float) -> Entry:
    """Return one exercise's entry, or say how exercises are numbered."""
    found = entries().get(str(number).strip().upper())
    if found is None:
        raise ValueError(
            f'There is no exercise {number!r}. Give the number in its heading, such as "4.2".'
        )
    return found


def hint(number: str | float) -> Markdown:
    """Return the hint for an exercise. End a cell with `hint("4.2")` to read it."""
    return Markdown(entry(number).hint)


def solution(number: str | float) -> Markdown:
    """Return the solution of an exercise. End a cell with `solution("4.2")` to read it."""
    return Markdown(entry(number).solution)
