"""The numbers that a figure shows, read back from it, so that its data file cannot differ from it."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

_TABLES: WeakKeyDictionary[Artist, pd.DataFrame | None] = WeakKeyDictionary()


def stands_for(artist: Artist, table: pd.DataFrame | None) -> None:
    """For an artist that shows more than its x and y, or with None, nothing of its own."""
    _TABLES[artist] = table


def _table_of(artist: Artist) -> pd.DataFrame | None:
    if artist in _TABLES or not isinstance(artist, Line2D):
        return _TABLES.get(artist)
    return pd.DataFrame(np.asarray(artist.get_xydata()), columns=["x", "y"])


def _look(artist: Artist) -> object:
    return (str(artist.get_color()), artist.get_linestyle()) if isinstance(artist, Line2D) else None


def _name(artist: Artist) -> str:
    """A label that begins with an underscore is kept from the legend, but still names the data."""
    label = str(artist.get_label() or "")
    return "" if label.startswith("_child") else label.removeprefix("_")


def data_of(figure: Figure) -> pd.DataFrame:
    """A row for each point. `curve` numbers a panel's curves; `series` is the legend's name for one."""
    drawn: list[tuple[int, Axes, list[tuple[Artist, pd.DataFrame]]]] = [
        (panel, ax, [(a, table) for a in ax.get_children() if (table := _table_of(a)) is not None])
        for panel, ax in enumerate(figure.axes, 1)
    ]
    names = {_look(a): _name(a) for *_, curves in drawn for a, _ in curves if _name(a)}
    rows = [
        pd.DataFrame(
            {"panel": panel, "title": ax.get_title(), "x_axis": ax.get_xlabel(), "y_axis": ax.get_ylabel()}
            | {"curve": curve, "series": _name(a) or names.get(_look(a), "")}
            | table.to_dict("list")
        )
        for panel, ax, curves in drawn
        for curve, (a, table) in enumerate(curves, 1)
        if len(table)
    ]
    return pd.concat(rows) if rows else pd.DataFrame(columns=["panel", "x", "y"])
