"""What was said: finding records by their words."""
