"""The state accumulator: events in order, applied to tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pybrain.store.tracks import Journal, new_journal
from pybrain.world.actions import Shortcut
from pybrain.world.cells import ALIVE, HELD_BY, INVENTORY, LOCATION
from pybrain.world.domain import Row, Semantics
from pybrain.world.state import Tables


def fold(tables: Tables, rows: Iterable[Row], semantics: Semantics, journal: Journal | None = None) -> None:
    """Apply `rows`, and note each change in the journal if there is one.

    The last four lines are the definition. The shortcuts above them do the same, about ten times faster, for a
    living actor's commonest actions when no rule can object.
    """
    values: dict[str, dict[str, Any]] = tables.values
    location, held_by, alive, inventories = values[LOCATION], values[HELD_BY], values[ALIVE], tables.inventories
    noting = journal is not None
    notes = new_journal() if journal is None else journal
    moved, handed, stocked = notes[LOCATION], notes[HELD_BY], notes[INVENTORY]
    move, take, drop, give, assign = Shortcut.MOVE, Shortcut.TAKE, Shortcut.DROP, Shortcut.GIVE, Shortcut.SET

    for row in rows:
        tick, step, subject, action, target, recipient, value = row
        shortcut = action.shortcut
        if not alive.get(subject):
            if subject in alive or subject in held_by or shortcut not in (move, take, assign):
                shortcut = Shortcut.NONE
            else:
                alive[subject] = True
                notes[ALIVE][subject] += step, True, tick, (), False, 0, 0
        if shortcut is move:
            if held_by.get(subject) is None:
                location[subject] = target
                if noting:
                    moved[subject].extend((step, target, tick, (), False, 0, 0))
                continue
        elif shortcut is drop:
            if held_by.get(target) == subject:
                held_by[target] = None
                location[target] = place = location.get(subject)
                del inventories[subject][target]
                if noting:
                    handed[target].extend((step, None, tick, (), False, 0, 0))
                    moved[target].extend((step, place, tick, (subject, LOCATION), False, 0, 0))
                    stocked[subject].extend((step, (target,), tick, (), False, 0, 0))
                continue
        elif shortcut is take or shortcut is give:
            holder, taker = held_by.get(target), subject if shortcut is take else recipient
            if holder != taker and (shortcut is take or (holder == subject and taker in alive)):
                held_by[target], location[target] = taker, None
                if holder is not None:
                    del inventories[holder][target]
                    stocked[holder].extend((step, (target,), tick, (), False, 0, 0))
                if taker in inventories:
                    inventories[taker][target] = None
                else:
                    inventories[taker] = {target: None}
                if noting:
                    handed[target].extend((step, taker, tick, (), False, 0, 0))
                    moved[target].extend((step, None, tick, (), False, 0, 0))
                    stocked[taker].extend((step, target, tick, (), False, 0, 0))
                continue
        elif shortcut is assign and target in values and (target != LOCATION or held_by.get(subject) is None):
            values[target][subject] = value
            if noting:
                notes[target][subject].extend((step, value, tick, (), False, 0, 0))
            continue

        effects = semantics.effects(tables.read, row)
        tables.apply(effects, tick, step)
        for name, attribute, written, grounds, tried in effects:
            notes[attribute][name] += step, written, tick, grounds, tried, 0, 0
