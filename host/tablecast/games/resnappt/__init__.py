"""ReSnappt: match runes, play effects and snap."""
