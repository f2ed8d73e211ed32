"""The load generator behind `tablecast bench`."""
