"""The rules: pure, with no I/O, clock or global randomness."""
