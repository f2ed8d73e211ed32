"""Pins for MicroPython's Unix port: outputs are printed, and the button is on standard input."""

import select
import sys

_keys = select.poll()
_keys.register(sys.stdin, select.POLLIN)


class Pin:
    IN, OUT, PULL_UP = 0, 1, 2

    def __init__(self, number, mode, pull=None, value=None):
        self.number, self.level = number, 1 if pull == Pin.PULL_UP else None
        if value is not None:
            self.value(value)

    def value(self, level=None):
        if level is None:
            if _keys.poll(0):
                self.level = int(sys.stdin.read(1))
                print("read", self.level)
            return self.level
        if int(level) != self.level:
            self.level = int(level)
            print("pin", self.number, self.level)
        return None
