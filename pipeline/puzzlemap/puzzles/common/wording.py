"""Numbers of things, in words."""

from decimal import Decimal

_PLURALS = {"symmetry": "symmetries", "rhombus": "rhombuses"}


def inflected(noun: str, number: int) -> str:
    return noun if number == 1 else _PLURALS.get(noun, f"{noun}s")


def counted(number: int, noun: str) -> str:
    """Return "1 move" or "1,680 states"."""
    return f"{number:,} {inflected(noun, number)}"


def rounded(number: int, noun: str) -> str:
    """As `counted`, unless the number is too long to read."""
    if number < 10**27:
        return counted(number, noun)
    mantissa, exponent = f"{Decimal(number):.2e}".split("e+")
    return f"about {mantissa} × 10^{exponent} {inflected(noun, number)}"
