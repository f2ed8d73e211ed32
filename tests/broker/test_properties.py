"""Seeded properties of the parsers and indexes, and a longer fuzz run for `make soak`."""

import random
from collections import Counter
from contextlib import suppress

import mqtt5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paho.mqtt.client import topic_matches_sub

from tablecast_broker import decoding, encoding
from tablecast_broker.access import owner_of, readable_owners
from tablecast_broker.framing import CloseConnection, Framer, Reason
from tablecast_broker.retained import Retained
from tablecast_broker.router import Router
from tests.support import wire

quick = settings(max_examples=60)
versions = st.sampled_from([3, 4, 5])
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)
packet_ids = st.integers(1, 65_535)
user_properties = st.lists(st.tuples(texts, texts), max_size=2)


def finish(coroutine):
    """A decoder only ever yields, so it needs no event loop."""
    try:
        while True:
            coroutine.send(None)
    except StopIteration as stop:
        return stop.value


@quick
@given(st.lists(st.sampled_from([0, 1, 127, 128, 16_383, 16_384]), max_size=5), st.randoms())
def test_framing_does_not_depend_on_where_the_stream_is_cut(sizes, chance):
    packets = [wire.connect(), *(wire.packet(0x30, bytes([n]) * size) for n, size in enumerate(sizes))]
    stream, framer, taken = b"".join(packets), Framer(20_000), []
    while stream:
        cut = chance.choice([1, 2, 3, 100, 9000])
        framer.feed(stream[:cut])
        stream = stream[cut:]
        taken += iter(framer.take, None)
    assert taken == packets


@quick
@given(versions, texts, texts, st.binary(), st.integers(0, 65_535), st.none() | st.tuples(texts, st.binary()))
def test_a_connect_reads_the_same_in_every_version(version, client_id, username, password, keep_alive, will):
    packet = wire.connect(username, password, client_id, version=version, keep_alive=keep_alive, will=will)
    assert decoding.read_version(packet) == version
    expected = (client_id, username, password, keep_alive, True, 0, will and decoding.Will(*will))
    assert finish(decoding.read_connect(version, packet)) == decoding.Connect(*expected)


@quick
@given(st.integers(0, 2**32 - 1), st.integers(0, 2**32 - 1), st.integers(1, 2**28), texts, user_properties)
def test_a_version_5_connect_agrees_with_another_codec(expiry, delay, size, text, extra):
    will = mqtt5.Will("t", payload=b"p", will_delay_interval=delay, content_type=text, user_properties=extra)
    packet = mqtt5.ConnectPacket(
        "id",
        will=will,
        session_expiry_interval=expiry,
        max_packet_size=size,
        receive_max=9,
        topic_alias_max=9,
        request_problem_info=False,
        request_response_info=True,
        user_properties=extra,
    ).write()
    expected = decoding.Connect("id", "", b"", 0, False, expiry, decoding.Will("t", b"p", delay), size)
    assert finish(decoding.read_connect(5, packet)) == expected


@quick
@given(texts, st.binary(max_size=300), packet_ids, st.binary(), user_properties)
def test_a_publish_reads_the_same_in_every_version(text, payload, packet_id, correlation, extra):
    version5 = mqtt5.PublishPacket(
        "a/b",
        payload,
        qos=mqtt5.QoS.AT_LEAST_ONCE,
        packet_id=packet_id,
        message_expiry_interval=5,
        content_type=text,
        response_topic="c",
        correlation_data=correlation,
        user_properties=extra,
    ).write()
    older = wire.publish("a/b", payload, 1, packet_id=packet_id)
    expected = (b"a/b", 1, packet_id.to_bytes(2), payload)
    assert decoding.read_publish(5, version5) == decoding.read_publish(4, older) == expected


@quick
@given(versions, st.lists(texts, min_size=1, max_size=4), packet_ids, st.sampled_from([0, 1, 2, 0x2E, 0x15]))
def test_filters_and_options_survive_translation(version, patterns, packet_id, options):
    options &= 0xFF if version == 5 else 3
    packet = wire.subscribe(*patterns, options=options, packet_id=packet_id, version=version)
    subscribe = finish(decoding.read_control(version, packet))
    assert subscribe.variable_header.packet_id == packet_id
    assert subscribe.payload.topics == [(pattern, options) for pattern in patterns]
    unsubscribe = finish(decoding.read_control(version, wire.unsubscribe(*patterns, version=version)))
    assert unsubscribe.payload.topics == patterns


def conversation(version):
    five = {"version": version, "properties": b"\x26\0\1k\0\1v"}
    return [
        wire.connect(
            "ann",
            client_id="é",
            will=("sessions/ann/command", "AWAY"),
            version=version,
            properties=b"\x11\0\0\0\5\x27\0\0\4\0",
            will_properties=b"\x18\0\0\0\1",
        ),
        wire.subscribe("rooms/+", "#", options=1, **five),
        wire.publish("sessions/ann/command", "SNAP", 2, **five),
        wire.packet(0x62, b"\0\1"),
        wire.publish("rooms/A", "", version=version),
        wire.unsubscribe("rooms/+", version=version),
        wire.PINGREQ,
        wire.packet(0xE0, b"\4\5\x11\0\0\0\1" if version == 5 else b""),
    ]


def mutate(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randint(0, len(data))
        byte = chance.choice([0, 1, 0x7F, 0x80, 0xFF, chance.randrange(256)])
        data[at : at + chance.choice([0, 1, 1, 1, 2, 9])] = bytes([byte]) * chance.choice([0, 1, 1, 1, 2])
    return bytes(data)


def damaged(chance):
    """A conversation with one bad packet. Mostly its length is right, to get past the framer."""
    packets = conversation(chance.choice([3, 4, 5, 5]))
    at = chance.randrange(len(packets))
    whole = packets[at]
    packets[at] = (
        mutate(whole, chance) if chance.random() < 0.3 else wire.packet(whole[0], mutate(whole[2:], chance))
    )
    return b"".join(packets)


def outcome(stream):
    framer, version, accepted = Framer(1000), 4, False
    framer.feed(stream)
    try:
        for packet in iter(framer.take, None):
            if not accepted:
                version = decoding.read_version(packet)
                if fault := finish(decoding.read_connect(version, packet)).fault:
                    raise fault
                accepted = True
            elif packet[0] >> 4 == wire.PUBLISH:
                decoding.check_topic(decoding.read_publish(version, packet)[0])
            else:
                finish(decoding.read_control(version, packet))
    except CloseConnection as refusal:
        # It must also be one that can be sent.
        (encoding.disconnect if accepted else encoding.refuse)(
            5 if accepted else version, refusal.reason, str(refusal)
        )
        return refusal.reason
    return Reason.SUCCESS


@pytest.mark.parametrize("runs", [3000, pytest.param(500_000, marks=pytest.mark.soak)])
def test_damaged_packets_give_a_result_or_a_named_refusal(runs):
    assert [outcome(b"".join(conversation(version))) for version in (3, 4, 5)] == [Reason.SUCCESS] * 3
    chance = random.Random(runs)
    outcomes = Counter(outcome(damaged(chance)) for _ in range(runs))
    assert {Reason.SUCCESS, Reason.MALFORMED_PACKET, Reason.PROTOCOL_ERROR, Reason.PACKET_TOO_LARGE} < set(
        outcomes
    )


@pytest.mark.parametrize("runs", [200, pytest.param(10_000, marks=pytest.mark.soak)])
def test_damaged_conversations_leave_a_running_broker_unharmed(rig, runs):
    rig.publish("sessions/bob/hand", b"bob's hand")
    bob, chance = rig.wire().login("bob"), random.Random(runs)
    for _ in range(runs):
        with wire.Wire(rig.port) as client, suppress(OSError):
            client.send(damaged(chance))
            client.socket.shutdown(1)
            assert not any(b"bob's hand" in packet.body for packet in client.until_closed())
    rig.settle(1)
    assert bob.drain() == []
    assert rig.host.presence.count("+ann") == rig.host.presence.count("-ann") > runs / 2


def random_topic(chance):
    return "/".join(chance.choices(["sessions", "ann", "bob", "$x", ""], k=chance.randint(1, 4))) or "a"


def random_filter(chance):
    levels = [chance.choice([level, level, "+"]) for level in random_topic(chance).split("/")]
    return "/".join([*levels[: chance.randrange(4)], "#"] if chance.random() < 0.4 else levels)


@pytest.mark.parametrize("max_routes", [5, 1000])
def test_cached_routes_agree_with_paho_and_the_access_rule_as_filters_come_and_go(max_routes):
    chance, router, model = random.Random(1), Router(max_routes), []
    for _ in range(600):
        who = chance.choice(["ann", "bob", ""])
        if model and chance.random() < len(model) / 20:
            router.remove(*model.pop(chance.randrange(len(model))))
        elif (subscription := (random_filter(chance), who, readable_owners(who))) not in model:
            model.append(subscription)
            router.add(*subscription, 0)
        for topic in (random_topic(chance) for _ in range(5)):
            _, (_, audiences) = router.routes.get(topic) or router.find(topic)
            matching = [who for pattern, who, _ in model if topic_matches_sub(pattern, topic)]
            readers = [who for who in matching if owner_of(topic) in readable_owners(who)]
            assert sorted(who for audience in audiences for who in audience) == sorted(readers)
        assert len(router.routes) <= max_routes
    for subscription in model:
        router.remove(*subscription)
    assert not router


def test_a_subscription_costs_only_the_routes_of_its_own_room_and_session():
    router = Router()
    router.add("rooms/+", "lobby", readable_owners(""), 0)
    for topic in ("rooms/A", "rooms/A/turn", "rooms/B/turn", "sessions/ann/hand", "sessions/bob/hand"):
        router.find(topic)
    router.add("rooms/A/#", "ann", readable_owners("ann"), 0)
    router.add("rooms/+", "ann", readable_owners("ann"), 0)
    assert list(router.routes) == ["rooms/B/turn", "sessions/bob/hand"]


def test_a_retained_scan_agrees_with_paho_and_the_access_rule():
    chance, retained, model = random.Random(2), Retained(), {}
    for step in range(500):
        topic = random_topic(chance)
        model[topic] = chance.choice([b"", b"%d" % step])
        retained.keep([(topic, model[topic], True), (topic, b"passing", False)])
        pattern, username = random_filter(chance), chance.choice(["", "ann"])
        expected = [
            (topic, payload)
            for topic, payload in sorted(model.items())
            if payload and topic_matches_sub(pattern, topic)
            if not topic.startswith("sessions/") or (username and topic.split("/")[1] == username)
        ]
        assert sorted(filter(None, retained.scan(pattern, readable_owners(username)))) == expected
    retained.keep((topic, b"", True) for topic in model)
    assert list(retained.scan("#", readable_owners("ann"))) == []  # not even an empty bucket to pass over
