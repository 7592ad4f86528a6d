"""Keeps personal links out of the logs."""

import logging
import re

SECRET_IN_PATH = re.compile(r"(/(?:join|letter|link|calendar|unsubscribe)/)[\w-]+")


class WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET_IN_PATH.sub(r"\1…", super().format(record))
