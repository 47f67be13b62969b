"""Weights side by side in one integer, so that a product of integers is a product of polynomials."""

from collections.abc import Iterable

MOST_BITS = 120_000
"""Up to here Python's own products are over long before flint has been imported."""


class Packing:
    """Each weight has a field of `width` bits, enough for any up to `total`."""

    def __init__(self, total: int) -> None:
        self._bytes = total.bit_length() // 8 + 1
        self.width = self._bytes * 8

    def pack(self, weights: Iterable[int]) -> int:
        step = self._bytes
        return int.from_bytes(b"".join([weight.to_bytes(step, "little") for weight in weights]), "little")

    def unpack(self, packed: int, length: int) -> list[int]:
        step = self._bytes
        data = packed.to_bytes(length * step, "little")
        return [int.from_bytes(data[at : at + step], "little") for at in range(0, len(data), step)]
