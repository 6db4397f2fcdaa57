"""The ways into the log, and the export out of it."""
