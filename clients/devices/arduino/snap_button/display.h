// A four-digit display with a TM1637 driver.
#pragma once

#include <Arduino.h>

class Display {
 public:
  Display(uint8_t clk, uint8_t dio) : clk(clk), dio(dio) {}

  void begin() {
    pinMode(clk, OUTPUT);
    pinMode(dio, OUTPUT);
    set(clk, HIGH);
    set(dio, HIGH);
  }

  // Right-aligned digits and minus signs. A number that does not fit shows as the nearest that does.
  void show(const char* text, size_t length) {
    static const uint8_t digits[] = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};
    const uint8_t write = 0x40, firstDigit = 0xc0, switchOn = 0x8c, minus = 0x40;
    if (length > 4) return show(text[0] == '-' ? "-999" : "9999", 4);
    uint8_t data[5] = {firstDigit};
    for (size_t i = 0; i < length; i++) {
      data[5 - length + i] = text[i] >= '0' && text[i] <= '9' ? digits[text[i] - '0'] : minus;
    }
    send(&write, 1);
    send(data, 5);
    send(&switchOn, 1);
  }

 private:
  const uint8_t clk, dio;

  void send(const uint8_t* data, size_t length) {
    set(dio, LOW);
    for (size_t i = 0; i < length; i++) {
      // The ninth bit is the driver's acknowledgement, for which the line stays low.
      for (int bit = 0; bit < 9; bit++) tick(data[i] >> bit & 1);
    }
    tick(LOW);
    set(dio, HIGH);
  }

  void tick(bool level) {
    set(clk, LOW);
    set(dio, level);
    set(clk, HIGH);
  }

  static void set(uint8_t pin, bool level) {
    digitalWrite(pin, level ? HIGH : LOW);
    delayMicroseconds(20);
  }
};
