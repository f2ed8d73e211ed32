"""Punto, a board game by Bernhard Weber."""
