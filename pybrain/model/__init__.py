"""What every part shares: batches of records, queries, answers, names, times and the checks on values."""
