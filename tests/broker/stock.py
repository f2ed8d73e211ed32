"""Stock amqtt, set up as well as its plugins allow: a password check and this project's access rule."""

from amqtt.broker import Broker
from amqtt.contexts import Action, BrokerConfig, ListenerConfig
from amqtt.plugins.base import BaseAuthPlugin, BaseTopicPlugin

from tablecast_broker.access import command_topic, owner_of, readable_owners
from tests.broker.rig import Threaded
from tests.support.server import free_port
from tests.support.wire import SECRET, Wire


class Passwords(BaseAuthPlugin):
    async def authenticate(self, *, session):
        return not session.username or session.password == SECRET.decode()


class Access(BaseTopicPlugin):
    async def topic_filtering(self, *, session=None, topic=None, action=None):
        if action == Action.PUBLISH:
            return topic == command_topic(session.username or "")
        return action == Action.SUBSCRIBE or owner_of(topic) in readable_owners(session.username or "")


class Stock(Threaded):
    def __init__(self):
        super().__init__("asyncio")
        self.port = free_port()
        listeners = {"default": ListenerConfig(bind=f"127.0.0.1:{self.port}")}
        plugins = {f"{__name__}.{name}": {} for name in ("Passwords", "Access")}
        self.broker = self.call(Broker, BrokerConfig(listeners=listeners, plugins=plugins))
        self.run(self.broker.start())

    def wire(self, **options):
        self.wires.append(Wire(self.port, **options))
        return self.wires[-1]

    def retain(self, topic, payload):
        self.run(self.broker.retain_message(None, topic, payload))

    def publish(self, topic, payload):
        self.run(self.broker.internal_message_broadcast(topic, payload, 0))

    def end(self):
        for wire in self.wires:
            wire.close()
        for server in self.broker._servers.values():
            self.call(server.instance.close)
        super().end()
