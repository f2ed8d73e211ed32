// Stand-ins for what the sketch uses of Arduino. What it does to the world is printed.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LOW, HIGH, OUTPUT, INPUT_PULLUP };

inline unsigned long now = 0;
inline int buttonLevel = HIGH;

inline unsigned long millis() { return now; }
inline unsigned long micros() { return now * 1000; }
inline void delay(unsigned long ms) { now += ms; }
inline void delayMicroseconds(unsigned int) {}
inline long random(long limit) { return limit / 3; }
inline void randomSeed(unsigned long) {}
inline void pinMode(uint8_t, uint8_t) {}
inline int digitalRead(uint8_t) { return buttonLevel; }
inline void digitalWrite(uint8_t pin, uint8_t level) { printf("pin %d %d\n", pin, level); }

inline struct {
  void begin(unsigned long) {}
  void print(const char* text) { printf("%s", text); }
  void println(int number) { printf("%d\n", number); }
} Serial;
