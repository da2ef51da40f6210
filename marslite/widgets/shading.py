"""Numbers as colours."""

import base64
import struct

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marslite.widgets.axis import Axis

# Evenly spaced colours along viridis, the map of the book's other figures.
VIRIDIS = np.array(
    [(68, 1, 84), (65, 68, 135), (42, 120, 142), (34, 168, 132), (122, 209, 81), (253, 231, 37)]
)


def shades(values: ArrayLike, limits: ArrayLike) -> NDArray[np.uint8]:
    """Return red, green and blue for each value: dark at the low limit, bright at the high."""
    scale = Axis.over(limits)
    places = np.linspace(scale.low, scale.high, len(VIRIDIS))
    channels = [np.interp(np.asarray(values, float), places, channel) for channel in VIRIDIS.T]
    return np.asarray(np.nan_to_num(np.stack(channels, axis=-1)).round(), dtype=np.uint8)


def hex_codes(colours: NDArray[np.uint8]) -> list[str]:
    """Write each row of red, green and blue as #rrggbb."""
    return [f"#{bytes(colour).hex()}" for colour in colours.tolist()]


def bitmap_uri(colours: NDArray[np.uint8]) -> str:
    """Write pixels, bottom row first, as an address that holds a BMP, which needs no library."""
    height, width, _ = colours.shape
    rows = colours[:, :, ::-1].reshape(height, -1)
    pixels = np.pad(rows, [(0, 0), (0, -rows.shape[1] % 4)]).tobytes()
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(pixels), 54, 40, width, height, 1, 24)
    return f"data:image/bmp;base64,{base64.b64encode(header + pixels).decode()}"
