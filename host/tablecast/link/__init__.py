"""The host's ways to a broker."""
