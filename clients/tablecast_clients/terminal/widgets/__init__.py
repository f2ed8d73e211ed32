"""Games that describe their table as widgets. A word that is typed here does what a tap does in a browser."""
