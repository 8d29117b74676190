"""The pairs of blobs that met in the last step."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy

from pysim.geometry import Rect
from pysim.geometry.checks import brief
from pysim.kernels.columns import Blobs
from pysim.kernels.pairs import PairList
from pysim.kernels.turns import note_contacts
from pysim.world.blob import Blob, id_of
from pysim.world.roster import Roster

_MOST_UNTIDY = 1 << 20


class Contacts:
    """Kept as ids, so that a step makes no `Blob` objects that nobody asks for."""

    def __init__(self, roster: Roster) -> None:
        self._ids = PairList()
        self._is_tidy, self._may_repeat = True, False
        self._roster = roster
        self._departed: dict[int, Blob] = {}
        self._destroyed: list[Blobs] = []  # departed too, but nobody has asked for them yet

    @property
    def ids(self) -> PairList:
        """In order. A pair that met in two parts of a step still counts once."""
        if not self._is_tidy:  # often nobody asks
            self._ids.sort(self._roster.next_id)
            self._is_tidy = True
        return self._ids

    def count(self) -> int:
        """How many. One search finds no pair twice, so then there is no need to sort."""
        return len(self.ids if self._may_repeat else self._ids)

    def clear(self) -> None:
        self._ids.resize(0)
        self._may_repeat = False
        self._departed, self._destroyed = {}, []

    def release(self) -> None:
        """Clear, and give the memory back."""
        self.clear()
        self._ids.release()

    def set_aside(self) -> Callable[[], None]:
        """Clear, and return a function that brings the contacts back."""
        kept = self._ids, self._is_tidy, self._departed, self._destroyed
        self._ids = PairList()
        self.clear()

        def bring_back() -> None:
            self._ids, self._is_tidy, self._departed, self._destroyed = kept
            self._may_repeat = True

        return bring_back

    def add(self, rows: PairList, recolor: bool) -> None:
        """Add pairs of rows, flag their blobs as touched, and put the lower id first in each."""
        before = len(self.ids if len(self._ids) > _MOST_UNTIDY else self._ids)
        self._ids.resize(before + len(rows))
        note_contacts(self._roster.columns, rows.arrays, recolor, self._ids.arrays, before)
        self._is_tidy, self._may_repeat = False, before > 0

    def remember(self, departed: Iterable[Blob]) -> None:
        """Keep hold of blobs that have left the world, since a contact may name them."""
        if self._ids:
            self._departed.update((id_of(blob), blob) for blob in departed)

    def destroy_touched(self) -> None:
        """Take the blobs that have just met out of the world, and keep hold of them."""
        gone, released = self._roster.remove_touched()
        self._destroyed.append(gone)
        self.remember(released)

    def departed_discs(self) -> Iterator[tuple[float, float, float]]:
        """Where blobs were that have left since the step began, if it had any contacts."""
        for gone in self._destroyed:
            rows = zip(gone.id, gone.x, gone.y, gone.radius, strict=True)
            yield from ((x, y, r) for key, x, y, r in rows if key not in self._departed)
        yield from ((blob.x, blob.y, blob.radius) for blob in self._departed.values())

    def _make_destroyed_blobs(self) -> None:
        while self._destroyed:
            gone = self._destroyed.pop(0)
            for row, blob_id in enumerate(gone.id):
                if blob_id not in self._departed:
                    self._departed[blob_id] = self._roster.departed_blob(gone, row)

    def departed_as_roster(self, bounds: Rect) -> Roster:
        """Copies of the blobs that are gone but named in a contact, to be saved."""
        self._make_destroyed_blobs()
        roster = Roster(bounds)
        named = {blob_id for pair in self.ids for blob_id in pair} if self._departed else set()
        for blob_id in sorted(named & self._departed.keys()):
            if self._roster.row_of(blob_id) is None:
                roster.next_id = blob_id
                twin = copy(self._departed[blob_id])
                twin.radius = min(twin.radius, roster.largest_radius)
                roster.add(twin)
        return roster

    def restore(self, pairs: Iterable[Sequence[int]], departed: Roster) -> None:
        """Take up saved contacts."""
        for blob_id in departed.columns.id:
            if self._roster.row_of(blob_id) is not None:
                raise ValueError(f"the id {blob_id} is both among the blobs and departed")
        for blob in departed.remove_all():
            blob._origin = self._roster.token
            self._departed[id_of(blob)] = blob
        for a, b in pairs:
            if a == b or not (self._is_known(a) and self._is_known(b)):
                raise ValueError(f"the contact {brief([a, b])} does not hold the ids of two blobs")
            self._ids.append(a, b)
        self._is_tidy, self._may_repeat = False, True

    def _is_known(self, blob_id: object) -> bool:
        if type(blob_id) is not int:
            return False
        return blob_id in self._departed or self._roster.row_of(blob_id) is not None

    def blobs(self) -> list[tuple[Blob, Blob]]:
        return [(self.blob(a), self.blob(b)) for a, b in self.ids]

    def blob(self, blob_id: int) -> Blob:
        self._make_destroyed_blobs()
        return self._departed.get(blob_id) or self._roster.blob(blob_id)
