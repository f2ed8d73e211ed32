"""Running a club: what operators may do, reports, and erasing a player."""
