"""Everything that outlives the process, in one SQLite database. Nothing counts until `Store.commit`."""

from .accounts import Profile
from .files import FILE_NAME, StorageError, sole_use
from .games import Aside, Billing, Count, Record
from .rooms import Charter
from .store import Store, back_up

__all__ = [
    "FILE_NAME",
    "Aside",
    "Billing",
    "Charter",
    "Count",
    "Profile",
    "Record",
    "StorageError",
    "Store",
    "back_up",
    "sole_use",
]
