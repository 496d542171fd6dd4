"""What a search remembers of the expressions that it has met lately, by their hashes.

Most of an offspring's genes were its parents', so only a few have to be computed and scored.
"""

from typing import NamedTuple

import numpy as np

from pavelab.models.compiled import compiled
from pavelab.models.mep.intervals import ADD, MUL, OPERATOR_NAMES, SQRT

#: Rows are padded to a multiple of this, so that no vector loop ends in single steps.
LANES = 32
#: More places than this make a search no quicker, as they leave the processor's cache.
_PLACES = 4096
_RECORD = np.dtype(
    [("met", "i8"), ("cost", "f8"), ("low", "f8"), ("high", "f8"), ("length", "i4"), ("filled", "i4")], align=True
)
#: What the second operand counts for in a hash: the same as the first if they commute, and nothing if it is unused.
_SECOND = np.array([1 if op in (ADD, MUL) else 3 * (op < SQRT) for op in range(len(OPERATOR_NAMES))], np.uint64)


class Memory(NamedTuple):
    """Each array has a place for each terminal, and then for the expressions.

    A record has the number of the chromosome in which the expression was last `met`, its `cost` (e to the power of its
    fitness), its range and its size. Of its `values`, the first `filled` are known. The last row of those is spare.
    """

    hashes: np.ndarray
    records: np.ndarray
    values: np.ndarray

    @classmethod
    def empty(cls, terminals: np.ndarray, genes: int) -> "Memory":
        count, rows = terminals.shape
        places = count + max(_PLACES, 4 * genes)
        values = empty_rows(places + 1, rows)
        values[:count, :rows], values[:count, rows:] = terminals, terminals[:, :1]
        hashes, records = np.zeros(places, np.uint64), np.zeros(places, _RECORD)
        hashes[:count] = np.random.PCG64(0).random_raw(count)
        records["length"][:count], records["filled"][:count] = 1, values.shape[1]
        return cls(hashes, records, values)


def empty_rows(count: int, length: int) -> np.ndarray:
    """Rows of at least that length, each of which starts a line of the processor's cache."""
    length += -length % LANES
    cells = np.empty(count * length + LANES, np.float32)
    start = -cells.ctypes.data // cells.itemsize % LANES
    return cells[start : start + count * length].reshape(count, length)


@compiled
def hash_of(op: int, first: np.uint64, second: np.uint64) -> np.uint64:
    bits = first + _SECOND[op] * second + np.uint64(op)  # then SplitMix64's finaliser
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@compiled(forceinline=True)
def place_of(key: np.uint64, hashes: np.ndarray, records: np.ndarray, terminals: int, now: int) -> np.uint32:
    """The place with that hash or else one to give up for it: the staler of its two, but never one met `now`."""
    home = terminals + np.int64((key >> np.uint64(32)) * np.uint64(len(hashes) - terminals - 1) >> np.uint64(32))
    place = np.uint32(home + (hashes[np.uint32(home + 1)] == key))
    if hashes[place] != key:
        place = np.uint32(home + (records[home + 1].met < records[home].met))
        while records[place].met == now:
            place = np.uint32(place + 1 if place + 1 < len(records) else terminals)
    return place
