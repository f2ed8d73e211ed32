"""The link to a broker in another process, such as Mosquitto."""
