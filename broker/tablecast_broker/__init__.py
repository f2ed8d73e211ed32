"""The embedded MQTT broker: amqtt, its access rules and its listeners. It knows no game."""

from tablecast_broker.broker import Broker
from tablecast_broker.interface import Hooks, Limits, Login

__all__ = ["Broker", "Hooks", "Limits", "Login"]
