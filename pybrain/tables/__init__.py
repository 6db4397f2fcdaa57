"""Questions about many names at once, answered as Arrow tables."""
