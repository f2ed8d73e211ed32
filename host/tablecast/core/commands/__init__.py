"""Reading a command, and choosing what handles it."""
