#pragma once

#define WIFI_NAME "my network"
#define WIFI_PASSWORD "its password"

#define HOST "192.168.1.20"  // as `tablecast serve --lan` prints it
#define PORT 1883
#define PREFIX ""  // the host's --topic-prefix, if it has one

// From "Use on another device" in the browser, or `whoami` in `tablecast play`.
#define SESSION "my id"
#define SECRET "my secret"

// GPIO numbers that are free on a Pico W and on an ESP32 DevKit.
#define BUTTON_PIN 14
#define LIGHT_PIN 13
#define CLK_PIN 18
#define DIO_PIN 19
