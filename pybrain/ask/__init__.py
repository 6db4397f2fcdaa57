"""From a question to the views that can answer it, and from their answers to one."""
