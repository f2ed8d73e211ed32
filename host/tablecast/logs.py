"""Structured logs: a message, and named facts passed as `extra`. No secret or payload is among them."""

import json
import logging
from datetime import UTC, datetime

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), record.getMessage()
        facts = {key: value for key, value in vars(record).items() if key not in _STANDARD}
        trace = {"trace": self.formatException(record.exc_info)} if record.exc_info else {}
        if self._as_json:
            line = {"time": time, "level": level, "logger": record.name, "message": message}
            return json.dumps(line | facts | trace, default=str)
        pairs = [f"{key}={json.dumps(value, default=str)}" for key, value in facts.items()]
        return "\n".join([" ".join([time, level, message, *pairs]), *trace.values()])


def configure_logs(level: str, style: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(style == "json"))
    # Libraries stay at warnings: their debug lines quote packets and queries.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("tablecast", "tablecast_broker"):
        logging.getLogger(package).setLevel(level.upper())
