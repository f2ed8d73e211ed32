#pragma once

#include <Arduino.h>

enum { WL_CONNECTED = 3 };

struct WiFiClient {};

inline struct {
  int state = 0;
  void begin(const char*, const char*) { state = WL_CONNECTED; }
  int status() { return state; }
} WiFi;
