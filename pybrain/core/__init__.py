"""What every view shares: the ledger that keeps it up to date, and the moment, names and doubt of a question."""
