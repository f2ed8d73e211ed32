STA_IF = 0


class WLAN:
    def __init__(self, interface):
        self.on = self.joined = False

    def active(self, on):
        self.on = on

    def connect(self, name, password):
        self.joined = self.on

    def disconnect(self):
        self.joined = False

    def isconnected(self):
        return self.joined
