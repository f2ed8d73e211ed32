"""Pure decisions about sessions and rooms, and the topics that show them."""
