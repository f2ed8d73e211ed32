"""A four-digit display with a TM1637 driver."""

import time

from machine import Pin

SEGMENTS = dict(zip("0123456789- ", b"\x3f\x06\x5b\x4f\x66\x6d\x7d\x07\x7f\x6f\x40\x00"))  # noqa: B905
WRITE, FIRST_DIGIT, SWITCH_ON = 0x40, 0xC0, 0x8C


class Display:
    def __init__(self, clk, dio):
        self.clk = Pin(clk, Pin.OUT, value=1)
        self.dio = Pin(dio, Pin.OUT, value=1)

    def show(self, text):
        """Right-aligned digits and minus signs. A number that does not fit shows as the nearest that does."""
        if len(text) > 4:
            text = "-999" if text[0] == "-" else "9999"
        self._send(WRITE)
        self._send(FIRST_DIGIT, *[SEGMENTS.get(char, 0) for char in ("    " + text)[-4:]])
        self._send(SWITCH_ON)

    def _send(self, *data):
        self._set(self.dio, 0)
        for byte in data:
            for bit in range(9):  # the ninth is the driver's acknowledgement, for which the line stays low
                self._clock(byte >> bit & 1)
        self._clock(0)
        self._set(self.dio, 1)

    def _clock(self, level):
        self._set(self.clk, 0)
        self._set(self.dio, level)
        self._set(self.clk, 1)

    def _set(self, pin, level):
        pin.value(level)
        time.sleep_us(20)
