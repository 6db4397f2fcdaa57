"""An order log needs no code of its own: each column becomes an attribute. The payment arrives late."""

from datetime import UTC, datetime
from pathlib import Path

from pybrain import Brain

with Brain() as brain:
    brain.ingest(
        Path(__file__).with_name("orders.csv"), subject="order", time="when", set=["status", "courier", "total"]
    )

    noon = datetime(2026, 3, 1, 12, tzinfo=UTC)
    print("At noon on 1 March, A-17 was", brain.lookup("A-17", "status", at=noon).value)
    for version in brain.history("A-17", "status"):
        print(f"{version.time:%d %b %H:%M}  {version.value:9}  line {version.evidence.line}")
