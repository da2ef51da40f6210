"""When a cell is a gap, and when two cells are the same level of a category.

`export.to_python` copies these functions into its source, so that it reads a row as the model
does. They may use only each other and the four modules below.
"""

import re
import struct
import unicodedata
import warnings


def is_gap(value: object) -> bool:
    """Say whether a cell is missing: None, blank, or unequal to itself, as NaN and NA are."""
    if isinstance(value, str | bytes):
        return not value.strip()
    return value is None or str(value == value) != "True"


def level_name(value: object) -> str:
    """Name a level, so that 1 and 1.0 are one level, and so are "male" and " male"."""
    value = value.item() if hasattr(value, "item") else value  # a NumPy scalar
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = value.decode() if isinstance(value, bytes) else str(value)
    return unicodedata.normalize("NFC", text).strip()  # an accent can be stored in two ways


def meaning(level: str) -> str | float:
    """Reduce a level to what its typist meant: a number, or plain text. "A+" is not "A-"."""
    try:
        number = float({"True": "1", "False": "0"}.get(level, level))
    except ValueError:
        text = re.sub(r"(?<=[^\W\d_])[-_](?=[^\W\d_])", "", unicodedata.normalize("NFKC", level))
        visible = "".join(c for c in text.casefold() if c.isprintable() and not c.isspace())
        return visible.strip(".,;:'\"\u2018\u2019\u201c\u201d") or level
    if number.is_integer():
        return number if abs(number) < 2**53 else level  # a float would merge longer codes
    return float(struct.unpack("f", struct.pack("f", number))[0])  # the same in every float dtype


def find_levels(names: list[str], levels: tuple[str, ...], title: str) -> list[int]:
    """Return each name's position among the levels, or -1, with a warning, if it is new."""
    position = {level_name(level): k for k, level in enumerate(levels)}
    strangers = [name for name in names if name not in position]
    known = {meaning(level): level for level in position} if strangers else {}
    for name in strangers:
        if (meant := meaning(name)) in known and isinstance(meant, str):
            raise ValueError(
                f"{title} has {name!r} where training had {known[meant]!r}. They differ only in "
                "case, spacing or punctuation: spell it as in training."
            )
        position[name] = position[known[meant]] if meant in known else -1
    if new := [repr(name) for name in strangers if position[name] < 0]:
        shown = ", ".join(new[:10]) + f" and {len(new) - 10} more" * (len(new) > 10)
        message = f"{title} has levels not seen in training: {shown}."
        warnings.warn(f"{message} They get the average over the training levels.", stacklevel=2)
    return [position[name] for name in names]


def warn_of_gap(title: str, typical: float | None) -> None:
    """Say what stands in for a gap in a column that had none in training."""
    value = "the average over its levels" if typical is None else f"its typical value, {typical:g}"
    message = f"{title} has missing values, but had none in training. They get {value}."
    warnings.warn(message, stacklevel=2)
