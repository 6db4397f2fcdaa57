"""What is it like: concepts that are learned into a log, and rows that are judged against them."""
