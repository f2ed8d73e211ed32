"""A snap button with a turn light and a score. A press sends SNAP, and holding it sends READY."""

import binascii
import os
import select
import socket
import time

import config
import network
from display import Display
from machine import Pin
from umqtt.simple import MQTTClient

BOUNCE_MS = 30
HOLD_MS = 1000
FIRST_PAUSE_MS = 1000
LONGEST_PAUSE_MS = 5000
KEEPALIVE_MS = config.KEEPALIVE_SECONDS * 1000
MINE = (config.PREFIX + "sessions/" + config.SESSION).encode()


def since(then):
    return time.ticks_diff(time.ticks_ms(), then)


class TimedSocket:
    """umqtt.simple makes its socket block without limit, so a host that vanished would hang the button."""

    def __init__(self, raw):
        self.raw = raw
        self.connect, self.read, self.write, self.close = raw.connect, raw.read, raw.write, raw.close
        raw.settimeout(config.KEEPALIVE_SECONDS)

    def setblocking(self, _):
        pass

    settimeout = setblocking


class TimedClient(MQTTClient):
    @property
    def sock(self):
        return self.timed

    @sock.setter
    def sock(self, raw):
        self.timed = raw and TimedSocket(raw)


class Button:
    def __init__(self, pin):
        self.pin = Pin(pin, Pin.IN, Pin.PULL_UP)
        self.reset()

    def reset(self):
        """Forgets a press made while offline: a late snap would hit other cards."""
        self.down = self.held = not self.pin.value()
        self.changed = time.ticks_ms()

    def command(self):
        down = not self.pin.value()
        if down != self.down and not 0 <= since(self.changed) < BOUNCE_MS:
            self.down, self.held, self.changed = down, False, time.ticks_ms()
            return b"SNAP" if down else None
        if self.down and not self.held and since(self.changed) >= HOLD_MS:
            self.held = True
            return b"READY"
        return None


class Device:
    def __init__(self):
        self.button = Button(config.BUTTON_PIN)
        self.light = Pin(config.LIGHT_PIN, Pin.OUT, value=0)
        self.display = Display(config.CLK_PIN, config.DIO_PIN)
        self.wifi = network.WLAN(network.STA_IF)
        self.go_dark()

    def run(self):
        longest = FIRST_PAUSE_MS
        while True:
            name = binascii.hexlify(os.urandom(8))
            login = config.SESSION, config.SECRET
            client = TimedClient(name, config.HOST, config.PORT, *login, keepalive=config.KEEPALIVE_SECONDS)
            try:
                self.join_wifi()
                self.connect(client)
                longest = FIRST_PAUSE_MS
                self.serve(client)
            except Exception as error:  # umqtt.simple reports a cut connection in many ways
                print("Offline:", repr(error))
            if client.sock:
                client.sock.close()
            self.go_dark()
            # Chance spreads out the devices that one crash cut off.
            time.sleep_ms(longest // 4 + longest * 3 // 4 * os.urandom(1)[0] // 255)
            longest = min(longest * 2, LONGEST_PAUSE_MS)

    def go_dark(self):
        self.status = b""
        self.light.value(0)
        self.display.show("----")

    def join_wifi(self):
        if not self.wifi.isconnected():
            self.wifi.active(True)
            self.wifi.disconnect()
            self.wifi.connect(config.WIFI_NAME, config.WIFI_PASSWORD)
        started = time.ticks_ms()
        while not self.wifi.isconnected():
            if since(started) > 20000:
                raise OSError("no Wi-Fi")
            time.sleep_ms(100)

    def connect(self, client):
        client.set_callback(self.receive)
        client.connect()
        # umqtt.simple writes a packet in pieces, and Nagle's algorithm would hold back the rest of a snap.
        if hasattr(socket, "TCP_NODELAY"):
            client.sock.raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.display.show("")
        client.subscribe(MINE + b"/status")
        client.subscribe(MINE + b"/score")
        print("Online")

    def serve(self, client):
        incoming = select.poll()
        incoming.register(client.sock.raw, select.POLLIN)
        heard = pinged = time.ticks_ms()
        self.button.reset()
        while since(heard) < KEEPALIVE_MS * 3 // 2:
            if incoming.poll(5):
                client.wait_msg()
                heard = time.ticks_ms()
            if command := self.button.command():
                client.publish(MINE + b"/command", command)
            if since(pinged) > KEEPALIVE_MS // 2:
                client.ping()
                pinged = time.ticks_ms()
            flash = time.ticks_ms() // 100 % 2
            self.light.value(self.status == b"TURN" or (self.status == b"SNAP" and flash))
        raise OSError("the host is silent")

    def receive(self, topic, payload):
        if topic.endswith(b"/status"):
            self.status = payload
        else:
            self.display.show(payload.decode())


Device().run()
