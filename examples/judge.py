"""judge.py MAP ACTIVITY...

Prints how a run stands among the cases of a saved map, and what may follow it. The folders c and rust hold the same
program.
"""

import sys
from pathlib import Path

from pybrain.memory import CaseMap

source, *words = sys.argv[1:]
run = list(map(int, words))
cases = CaseMap.from_bytes(Path(source).read_bytes())
found = cases.judge(run)
print(f"{found.support} of {found.known} cases vouch for it, and it is on the map for {found.followed} activities")
for activity, probability in cases.predict(run):
    print(f"{activity} follows with {probability:.6f}")
