"""Passwords and resume tokens. Both are 64-bit numbers on the wire, and neither is stored as it is."""

import hashlib
import hmac
import secrets

COST = (2**14, 8, 5)  # scrypt's n, r and p: the setting for 16 MiB in OWASP's Password Storage Cheat Sheet


def protect(password: int) -> str:
    return _scrypt(password, secrets.token_hex(16), *COST)


def matches(password: int, stored: str) -> bool:
    _, n, r, p, salt, _ = stored.split("$")
    return hmac.compare_digest(_scrypt(password, salt, int(n), int(r), int(p)), stored)


def _scrypt(password: int, salt: str, n: int, r: int, p: int) -> str:
    key = hashlib.scrypt(str(password).encode(), salt=salt.encode(), n=n, r=r, p=p, dklen=32)
    return f"scrypt${n}${r}${p}${salt}${key.hex()}"


def new_token() -> int:
    return 1 + secrets.randbelow(2**64 - 1)  # 0 is a guest's empty password


def digest(token: int) -> bytes:
    """A token is random, so a quick hash protects it."""
    return hashlib.sha256(str(token).encode()).digest()
