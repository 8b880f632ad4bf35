"""A client for kgsd: `Client` on asyncio, and beneath it `ClientState`, which touches no socket."""

from .client import Client
from .game import Game
from .passwords import password_in, password_number
from .session import LoggedOut, LoginFailed, Refused
from .state import ClientState, Room

__all__ = [
    "Client",
    "ClientState",
    "Game",
    "LoggedOut",
    "LoginFailed",
    "Refused",
    "Room",
    "password_in",
    "password_number",
]
