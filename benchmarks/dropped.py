"""What a host pays for a command that is another shard's: python benchmarks/dropped.py STORE BROKER

It starts one host of two shards. Give it a new database, and a broker that no other host uses.
"""

import asyncio
import sys

import psutil

from tablecast.core.shards import Shard
from tablecast.link.external.address import BrokerAddress
from tablecast.link.external.connection import Connection
from tablecast_clients import Client
from tablecast_clients.bench.machine import own_server

COMMANDS = 200_000
MOVE = b'{"command":"PLAY","message":{"x":1,"y":-2},"offer":123,"room":"K7M2QX","id":456}'


async def send(address: BrokerAddress, sessions: list[str]) -> None:
    topics = [f"{address.prefix}sessions/{session}/command" for session in sessions]
    async with Connection(address) as connection:
        connection.publish((topics[number % len(topics)], MOVE, False) for number in range(COMMANDS))
        await connection.round_trip()


def main(store: str, broker: str) -> None:
    with own_server(["--store", store, "--broker", broker, "--shards", "2"]) as server:
        with Client(server.address) as observer:
            observer.follow("hosts/+")
            (number,) = (host["shard"] for host in observer.topics("hosts/+").values() if host["online"])
        shard, ids = Shard(number, 2), [f"player-{each:08x}" for each in range(2000)]
        process = psutil.Process(server.pid)
        with Client(server.address, next(filter(shard.is_home, ids)), "the benchmark's secret") as own:
            before = sum(process.cpu_times()[:2])
            asyncio.run(send(BrokerAddress.parse(broker), [each for each in ids if not shard.is_home(each)]))
            own.send("HELLO")  # its reply shows that the host has read all the others
            spent = sum(process.cpu_times()[:2]) - before
    print(f"{spent / COMMANDS * 1e6:.1f} µs of CPU for each of {COMMANDS:,} commands")


if __name__ == "__main__":
    main(*sys.argv[1:])
