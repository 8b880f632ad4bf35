"""Passwords as people type or save them, and as they travel."""


def password_number(password: str) -> int:
    """A password as it travels. The number opens the account just as well, so guard it too."""
    number = 0
    for character in password:
        number = (number * 1055 + ord(character)) % 2**64
    return number


def password_in(file: bytes) -> str:
    """The one line of a file, as any editor saves it. A `ValueError`'s text follows the file's name."""
    try:
        lines = [line.strip() for line in file.decode("utf-8-sig").splitlines() if line.strip()]
    except UnicodeError:
        raise ValueError("is not UTF-8") from None
    if len(lines) != 1:
        raise ValueError(f"must hold one line, not {len(lines)}")
    return lines[0]
