"""How kernels see the world: one flat array for each property, one row for each blob."""

from array import array
from typing import NamedTuple

from pysim.compiler import Bytes, Floats, Ints


class Blobs(NamedTuple):
    """Every blob, in any order."""

    id: Ints
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    radius: Floats
    full_radius: Floats  # what a pulsing radius comes back to
    phase: Floats  # how far through its pulse a blob is, from 0 to 1
    kind: Bytes
    color: Bytes
    touch: Bytes  # a bit for each of the last eight steps, set if it touched another blob then


TOUCHED_NOW = 0b1000_0000
TOUCHED_BEFORE = 0b0100_0000

# No row or count has more bits. Masking one with this tells the translator that it is small and not
# negative, so that checks can be left out.
LOW_BITS = 2**31 - 1

_ZEROS = memoryview(array("i", [0]) * 16_384)


class Room(NamedTuple):
    """The four walls."""

    x1: float
    y1: float
    x2: float
    y2: float


def no_blobs() -> Blobs:
    """Empty columns."""
    return Blobs(ints(0), *(floats(0) for _ in range(7)), *(flags(0) for _ in range(3)))  # type: ignore[arg-type]


def floats(count: int) -> Floats:
    """An array of zeros, in doubles."""
    return array("d", [0.0]) * count


def ints(count: int) -> Ints:
    """An array of zeros, in 32-bit integers."""
    return array("i", [0]) * count


def clear(numbers: Ints) -> None:
    """Set all to zero by copying, which is many times quicker than a kernel's loop."""
    with memoryview(numbers) as view:
        for at in range(0, len(view), len(_ZEROS)):
            view[at : at + len(_ZEROS)] = _ZEROS[: len(view) - at]


def flags(count: int) -> Bytes:
    """An array of zeros, in bytes."""
    return array("B", [0]) * count
