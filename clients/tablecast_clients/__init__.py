"""Clients of a tablecast host. They know the wire contract and nothing else."""

from tablecast_clients.client import Client, Refused

__all__ = ["Client", "Refused"]
