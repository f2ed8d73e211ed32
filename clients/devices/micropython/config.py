WIFI_NAME = "my network"
WIFI_PASSWORD = "its password"

HOST = "192.168.1.20"  # as `tablecast serve --lan` prints it
PORT = 1883
PREFIX = ""  # the host's --topic-prefix, if it has one

# From "Use on another device" in the browser, or `whoami` in `tablecast play`.
SESSION = "my id"
SECRET = "my secret"

# GPIO numbers that are free on a Pico W and on an ESP32 DevKit.
BUTTON_PIN = 14
LIGHT_PIN = 13
CLK_PIN = 18
DIO_PIN = 19

KEEPALIVE_SECONDS = 10
