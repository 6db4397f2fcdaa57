"""An exact, fast memory for event streams, stories and conversations."""
