"""Keeps the secrets in URLs out of all that the command prints, stores or passes on."""

import os
import re

URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]*://")
# A password with a slash in it looks like a port that is not a number.
PASSWORD = re.compile(r"[^/?#]*@|[^/?#\[]*:(?!\d*(?:[/?#]|$)).*@")
USER_IN_TEXT = re.compile(r"(?<=://)\S*@")
QUERY_IN_TEXT = re.compile(r"(://[^\s?#\"]*)[?#][^\s\"]*")


def is_url(name: str) -> bool:
    return URL.match(name) is not None


def has_password(argument: str) -> bool:
    start = URL.match(argument)
    return start is not None and PASSWORD.match(argument, start.end()) is not None


def with_queries_hidden(arguments: list[str]) -> list[str]:
    """Moves each URL's query to a variable of the environment, from which readers take it."""
    hidden = []
    for at, argument in enumerate(arguments):
        address, _, query = argument.strip().partition("#")[0].partition("?")
        if is_url(argument) and query and not re.search(r"(^|=)\$[{A-Za-z_]", query):
            os.environ[f"SLUICE_QUERY_{at}"] = query
            argument = f"{address}?$SLUICE_QUERY_{at}"
        hidden.append(argument)
    return hidden


def without_secrets(text: str) -> str:
    return QUERY_IN_TEXT.sub(r"\1", USER_IN_TEXT.sub("", text))
