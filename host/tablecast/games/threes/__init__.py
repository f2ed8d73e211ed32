"""Threes, a rummy: a scorekeeper for real cards, and the game online."""
