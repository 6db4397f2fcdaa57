"""find.py COLUMN EXTENDED TOKEN...

Prints where a saved column has seen the tokens, then appends them and saves it as EXTENDED. The folders c, rust and
cython hold the same program.
"""

import sys
from pathlib import Path

from pybrain.memory import Column

source, target, *words = sys.argv[1:]
window = list(map(int, words))
column = Column.from_bytes(Path(source).read_bytes())
for place in column.localize(window, limit=5):
    print(f"step {place.last_seen} at {place.loc_key} scores {place.score:.6f}")
column.extend(window)
Path(target).write_bytes(column.to_bytes())
