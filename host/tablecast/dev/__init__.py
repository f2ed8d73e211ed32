"""`tablecast dev`: one game, with every seat on one page, that follows its file as the author edits it."""
