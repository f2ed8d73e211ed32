"""The loop around the decisions: commit, publish, timers and bots."""
