"""Actions that harm the worker that reads them. Workers load this file, as a module or through --actions."""

import json
import os
import time
from pathlib import Path

from pybrain import Brain, Domain

domain = Domain()


@domain.action("crashes")
def crashes(scene, event):
    os._exit(7)


@domain.action("stalls", needs=["object"])
def stalls(scene, event):
    stall(Path(event.object))


def stall(marker):
    """The first time, leave the process's id in a file, and wait to be killed."""
    if not marker.exists():
        marker.with_suffix(".part").write_text(str(os.getpid()))
        marker.with_suffix(".part").rename(marker)
        time.sleep(120)


def opener(*arguments, **settings):
    return Brain(*arguments, domain=domain, **settings)


def write(name, action):
    """A file in which Mira enters the hall and then takes the action."""
    marker = str(Path(f"{name}.pid").absolute())
    events = [("enters", "hall"), (action, marker)]
    Path(name).write_text("".join(json.dumps({"subject": "Mira", "action": a, "object": o}) + "\n" for a, o in events))
    return name


def stalled(name):
    """Wait until a worker stalls on the file, and return the process's id."""
    deadline = time.monotonic() + 60
    while not (marker := Path(f"{name}.pid")).exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return int(marker.read_text())
