"""Kept until server.py stops importing it."""

from tablecast.runtime.group_commit import RETRY_SECONDS

__all__ = ["RETRY_SECONDS"]
