"""A player made of nothing but paho and the wire contract."""

import itertools
import json
import secrets
import threading

import paho.mqtt.client as mqtt

SECRET = "a-secret-of-enough-bytes"


class Player:
    """`session` None is an observer. `messages` has all that it received, and `topics` the latest of each."""

    def __init__(self, server, session, *filters, will=None, transport="tcp", secret=SECRET):
        config = json.loads(server.request("/api/config")[1])
        if session and config["register"]:
            status, body = server.request(
                "/api/sessions", json.dumps({"id": session, "secret": secret}).encode()
            )
            assert status in (200, 201), body
        self.id, self.prefix = session, config["prefix"]
        self.messages, self.topics, self.replies = [], {}, []
        self.on_message = None
        self._filters = filters or (f"sessions/{session}/#",)
        self._ids = (f"{secrets.token_hex(4)}-{number}" for number in itertools.count())
        self._changed = threading.Condition()
        self._subscribed = 0
        self.mqtt = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, secrets.token_hex(8), transport=transport)
        self.mqtt.reconnect_delay_set(1, 1)
        if session:
            self.mqtt.username_pw_set(session, secret)
        if will:
            self.mqtt.will_set(self.prefix + will[0], will[1], retain=True)
        self.mqtt.on_connect, self.mqtt.on_subscribe = self._on_connect, self._on_subscribe
        self.mqtt.on_message = self._on_message
        self.mqtt.connect("127.0.0.1", config["mqttPort"] if transport == "tcp" else server.http_port)
        self.mqtt.loop_start()
        self.wait(lambda: self._subscribed, "the subscription")

    def _on_connect(self, client, *_):
        with self._changed:
            self.topics.clear()
        client.subscribe([(self.prefix + each, 0) for each in self._filters])

    def _on_subscribe(self, *_):
        with self._changed:
            self._subscribed += 1
            self._changed.notify_all()

    def _on_message(self, _client, _data, message):
        topic, text = message.topic.removeprefix(self.prefix), message.payload.decode(errors="replace")
        with self._changed:
            self.messages.append((topic, text))
            if topic == f"sessions/{self.id}/reply":
                self.replies.append(json.loads(text))
            elif text:
                self.topics[topic] = text
            else:
                self.topics.pop(topic, None)
            self._changed.notify_all()
        if self.on_message:
            self.on_message(topic, text)

    def wait(self, condition, what="the condition", timeout=60):
        with self._changed:
            result = self._changed.wait_for(condition, timeout)
        assert result, f"{self.id} waited {timeout} s for {what}; its last messages: {self.messages[-5:]}"
        return result

    def get(self, topic):
        """The topic's value: None, JSON, or else the bare text."""
        text = self.topics.get(topic)
        try:
            return text and json.loads(text)
        except ValueError:
            return text

    def mine(self, name):
        return self.get(f"sessions/{self.id}/{name}")

    def publish(self, payload, topic=None, **options):
        return self.mqtt.publish(self.prefix + (topic or f"sessions/{self.id}/command"), payload, **options)

    def raw(self, payload):
        """The reply to a payload that is sent as it stands."""
        count = len(self.replies)
        self.publish(payload)
        return self.wait(lambda: self.replies[count:], "a reply")[0]

    def send(self, command, message=None, **envelope):
        envelope = {"command": command, "message": message, "id": next(self._ids), **envelope}
        count = len(self.replies)
        self.publish(json.dumps(envelope))
        return self.wait(
            lambda: [each for each in self.replies[count:] if each["id"] == envelope["id"]], command
        )[0]

    def do(self, command, **message):
        reply = self.send(command, message)
        assert reply["ok"], reply
        return reply

    def follow(self, *filters):
        count = self._subscribed
        self._filters += filters
        self.mqtt.subscribe([(self.prefix + each, 0) for each in filters])
        self.wait(lambda: self._subscribed > count, "the subscription")

    def reconnected(self, restart):
        """Runs `restart`, and returns once this player is subscribed again."""
        count = self._subscribed
        restart()
        self.wait(lambda: self._subscribed > count, "the reconnection")

    def play_on(self, choose):
        """From now on, answers each list of moves with `choose(moves)`."""

        def answer(topic, text):
            if topic == f"sessions/{self.id}/moves" and text and (offer := json.loads(text))["moves"]:
                self.publish(json.dumps({**choose(offer["moves"]), "seq": offer["seq"]}))

        self.on_message = answer
        answer(f"sessions/{self.id}/moves", self.topics.get(f"sessions/{self.id}/moves"))

    def drop(self):
        """Cuts the connection without a DISCONNECT, so that the Will is due."""
        self.mqtt.loop_stop()
        self.mqtt.socket().close()

    def close(self):
        self.mqtt.disconnect()
        self.mqtt.loop_stop()


class Guests:
    """Makes players with ids that no other test has, and closes them all."""

    def __init__(self, server):
        self.server, self._players, self._tag = server, [], secrets.token_hex(3)

    def __call__(self, name, *filters, **options):
        session = name and f"{name}-{self._tag}"
        filters = [each.format(me=session) for each in filters]
        self._players.append(Player(self.server, session, *filters, **options))
        return self._players[-1]

    def table(self, game, *names, **options):
        """The room's code and its players, who follow the room's topics. The first is the owner."""
        players = [self(name) for name in names]
        code = players[0].do("CREATE", game=game, options=options)["room"]
        for player in players:
            player.follow(f"rooms/{code}/#")
            player.do("JOIN", room=code)
        return code, players

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for player in self._players:
            player.mqtt.disconnect()
        for player in self._players:
            player.mqtt.loop_stop()
