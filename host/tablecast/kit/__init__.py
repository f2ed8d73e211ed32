"""What any game is made of: the `Game` interface, moves, chance, and the tools that check and play one."""
