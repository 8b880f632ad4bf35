"""Counts, signs and verifies the MAVLink frames of one link. docs/mavlink.md shows its use."""

import hashlib
import hmac
import time
from types import ModuleType

import wirebook

SIGNED = 1  # in incompat_flags
STEPS_A_SECOND, YEAR_2015 = 100_000, 1_420_070_400  # the unit and the epoch of timestamps


class Refused(Exception):
    """A message that must be dropped."""


class Signer:
    """Keep it across reconnections: a new one takes a replay of the last minute's frames."""

    def __init__(self, mav: ModuleType, key: bytes, link_id: int = 0) -> None:
        if len(key) != 32:
            raise ValueError(f"a key has 32 bytes, not {len(key)}")
        self._mav, self._key, self._link_id = mav, key, link_id
        self._sent = self._timestamp = 0
        self._latest: dict[bytes, int] = {}  # by stream: sysid, compid and link_id

    def sign(self, message: wirebook.Message) -> bytes:
        """The frame to send, with the next sequence number."""
        self._timestamp = self._now() + 1
        signature = self._mav.PacketSignature(link_id=self._link_id, timestamp=self._timestamp, hash=bytes(6))
        header = {"magic": 0xFD, "incompat_flags": SIGNED, "packet_seq": self._sent % 256}
        covered: bytes = self._mav.encode(wirebook.replace(message, signature=signature, **header))[:-6]
        self._sent += 1
        return covered + self._hash(covered)

    def verify(self, frame: bytes) -> None:
        """Of a frame that has decoded. Raises Refused."""
        if frame[0] != 0xFD or not frame[2] & SIGNED:
            raise Refused("it is not signed")
        if not hmac.compare_digest(frame[-6:], self._hash(frame[:-6])):
            raise Refused("its signature does not match")
        stream, timestamp = frame[5:7] + frame[-13:-12], int.from_bytes(frame[-12:-6], "little")
        if stream in self._latest and timestamp <= self._latest[stream]:
            raise Refused("it is a replay")
        if stream not in self._latest and timestamp < self._now() - 60 * STEPS_A_SECOND:
            raise Refused("it is over a minute old")
        # Only now, or a forged timestamp would shut the true sender out.
        self._latest[stream], self._timestamp = timestamp, max(self._timestamp, timestamp)

    def _now(self) -> int:
        """It never goes back, and keeps up with a peer whose clock is ahead."""
        return max(self._timestamp, int((time.time() - YEAR_2015) * STEPS_A_SECOND))

    def _hash(self, covered: bytes) -> bytes:
        return hashlib.sha256(self._key + covered).digest()[:6]
