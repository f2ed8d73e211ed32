"""Plays one quick match of any game at random: python examples/bot.py http://localhost:8080 punto"""

import contextlib
import random
import secrets
import sys

from tablecast_clients import Client, Refused

PLAYING = {"WAIT", "TURN", "SNAP"}

with Client(sys.argv[1], f"random-{secrets.token_hex(4)}", timeout=600) as bot:
    bot.send("JOIN", game=sys.argv[2])
    bot.wait(lambda: bot.status in PLAYING)
    while bot.status in PLAYING:
        bot.wait(lambda: bot.moves or bot.status not in PLAYING)
        if moves := bot.moves:
            with contextlib.suppress(Refused):  # someone else may snap first
                bot.play(random.choice(moves))
    print(bot.public("summary"))
