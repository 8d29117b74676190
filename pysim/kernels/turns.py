"""The order in which pairs bounce.

It must not depend on the index or on the rows, so it goes by time of contact and then by id. But
order matters only among pairs that share a blob. The others, which are most, are left as they were
found: that spares the sorting, and keeps neighbours in memory together.
"""

from typing import NamedTuple

from pysim.compiler import Bytes, Ints, kernel
from pysim.kernels.bouncing import time_contacts
from pysim.kernels.columns import Blobs
from pysim.kernels.pairs import Pairs, sort_pairs

TICKS = 256  # on the clock of `time_contacts`


class Scratch(NamedTuple):
    """Arrays to work in."""

    meetings: Bytes  # one for each row
    ticks: Ints  # one for each pair
    by_id: Ints  # buckets to sort in
    by_tick: Ints


@kernel
def take_turns(
    blobs: Blobs, pairs: Pairs, dt: float, tangled: Pairs, spare: Pairs, scratch: Scratch
) -> None:
    """Put the pairs of the last `dt` seconds in order. Two more lists need room for as many."""
    set_aside_tangled(pairs, blobs.id, scratch.meetings, tangled)
    if tangled.size[0] > 0:
        sort_pairs(tangled, blobs.id, scratch.by_id, spare)
        # Earlier meetings go first, or a blob could bounce off one that stood behind another.
        time_contacts(blobs, tangled, dt, scratch.ticks)
        append_by_tick(tangled, scratch.ticks, scratch.by_tick, pairs)


def append_by_tick(tangled: Pairs, ticks: Ints, starts: Ints, pairs: Pairs) -> None:
    """A counting sort onto the end of `pairs`. Those of one tick keep their order."""
    for tick in range(len(starts)):
        starts[tick] = 0
    starts[0] = pairs.size[0]
    for i in range(tangled.size[0]):
        starts[ticks[i] + 1] += 1
    for tick in range(1, len(starts)):
        starts[tick] += starts[tick - 1]
    for i in range(tangled.size[0]):
        place = starts[ticks[i]]
        pairs.first[place], pairs.second[place] = tangled.first[i], tangled.second[i]
        starts[ticks[i]] += 1
    pairs.size[0] += tangled.size[0]


def set_aside_tangled(pairs: Pairs, ids: Ints, meetings: Bytes, tangled: Pairs) -> None:
    """Put the lower id first in each pair, and move those that share a blob to `tangled`."""
    first, second = pairs.first, pairs.second
    for i in range(pairs.size[0]):
        meetings[first[i]], meetings[second[i]] = 0, 0
    for i in range(pairs.size[0]):
        meetings[first[i]] = min(meetings[first[i]] + 1, 2)
        meetings[second[i]] = min(meetings[second[i]] + 1, 2)
    kept, moved = 0, 0
    for i in range(pairs.size[0]):
        a, b = first[i], second[i]
        a, b = (a if ids[a] < ids[b] else b), (b if ids[a] < ids[b] else a)
        if meetings[a] + meetings[b] == 2:
            first[kept], second[kept] = a, b
            kept += 1
        else:
            tangled.first[moved], tangled.second[moved] = a, b
            moved += 1
    pairs.size[0], tangled.size[0] = kept, moved


@kernel
def note_ids(rows: Pairs, ids: Ints, out: Pairs, at: int) -> None:
    """Write pairs of rows as pairs of ids, the lower first, from place `at` on."""
    for i in range(rows.size[0]):
        a, b = ids[rows.first[i]], ids[rows.second[i]]
        out.first[at + i], out.second[at + i] = min(a, b), max(a, b)
