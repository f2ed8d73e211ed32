"""What is kept of a game: history, records and ratings."""
