"""The package's modules import each other in no circle, and a class's name means one thing."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pybrain

ROOT = Path(pybrain.__file__).parents[1]
NODES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): list(ast.walk(ast.parse(path.read_text("utf-8"))))
    for path in (ROOT / "pybrain").rglob("*.py")
}


def test_no_import_runs_in_a_circle_even_for_types_or_inside_a_function():
    def imported(nodes):
        for node in (node for node in nodes if isinstance(node, ast.ImportFrom)):
            yield from NODES.keys() & {node.module, *(f"{node.module}.{one.name}" for one in node.names)}

    order = TopologicalSorter({module: set(imported(nodes)) for module, nodes in NODES.items()}).static_order()
    assert set(order) == NODES.keys()


def test_only_released_classes_share_a_name():
    classes = (node for nodes in NODES.values() for node in nodes if isinstance(node, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert {name: count for name, count in names.items() if count > 1} == {"Candidate": 3, "Outcome": 2}
