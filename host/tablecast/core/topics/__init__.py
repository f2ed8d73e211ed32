"""The topics that show a room."""
