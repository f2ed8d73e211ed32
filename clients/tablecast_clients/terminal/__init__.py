"""`tablecast play` and `tablecast watch`."""
