"""What commands and time do to a room."""
