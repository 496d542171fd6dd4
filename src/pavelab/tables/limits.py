"""How large a sheet may be. Past these sizes the reader refuses at once, before it runs out of memory."""

from pavelab.errors import PavelabError

FILE_BYTES = 200_000_000
UNPACKED_BYTES = 500_000_000
ROWS = 1_000_000
COLUMNS = 2_000
CELLS = 10_000_000
# No measurement is larger, and sums of squares of larger numbers overflow.
NUMBER = 1e30


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise PavelabError(
            f"{what} is {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. "
            "Save the table alone in a new file, or split it."
        )


def check_extent(rows: int, columns: int, origin: str) -> None:
    _check_count(rows, ROWS, "rows", origin)
    _check_count(columns, COLUMNS, "columns", origin)
    check_cells(rows * columns, origin)


def check_cells(count: int, origin: str) -> None:
    _check_count(count, CELLS, "cells", origin)


def _check_count(count: int, limit: int, what: str, origin: str) -> None:
    if count > limit:
        raise PavelabError(
            f"{origin} spans more than {limit:,} {what}, which is the limit. "
            "Delete any stray cells far below or right of the table, or split the table."
        )
