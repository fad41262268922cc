"""Electrode positions."""

from pathlib import Path

from app.formats.table import read_table

COLUMNS = ("name", "x", "y")
Position = tuple[float, float, float]


def read_electrodes(path: Path) -> dict[str, Position]:
    """The placed electrodes of a BIDS ``electrodes.tsv``, in the table's own units.

    Rows without a position are left out. A table with no depth at all is a flat layout, at z = 0.
    """
    table = read_table(path, COLUMNS)
    is_flat = all(table.number(row, "z") is None for row in table.rows)
    positions = {}
    for name, row in table.by_name().items():
        x, y, z = table.number(row, "x"), table.number(row, "y"), 0.0 if is_flat else table.number(row, "z")
        if x is not None and y is not None and z is not None:
            positions[name] = (x, y, z)
    return positions
