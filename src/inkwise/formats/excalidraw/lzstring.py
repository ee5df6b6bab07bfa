"""LZ-String in its base64 form, as Obsidian's Excalidraw plugin packs a scene.

The libraries for it cannot stop at a size limit, and a megabyte of it can unpack to many gigabytes.
"""

import base64

from inkwise.errors import InkError
from inkwise.formats.faults import MAX_BYTES, check_limit

_NARROW, _WIDE, _END = range(3)  # the codes for a new 8-bit unit, for a new 16-bit unit, and for the end
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))  # codes start with their lowest bit


def unpack(packed: str) -> str:
    digits = "".join(packed.split()).rstrip("=")
    data = base64.b64decode(digits + "A" * (-len(digits) % 4), validate=True).translate(_REVERSED)
    position = 0

    def take(bits: int) -> int:
        nonlocal position
        start, position = position, position + bits
        if position > 8 * len(data):
            raise InkError("the compressed drawing is cut off")
        window = int.from_bytes(data[start >> 3 : (start >> 3) + 5], "little")
        return (window >> (start & 7)) & ((1 << bits) - 1)

    text, phrases, last = bytearray(), [b""] * 3, b""  # in UTF-16, as the format counts
    while (code := take((len(phrases) - (not last)).bit_length())) != _END:
        if code < _END:
            phrase = take(8 << code).to_bytes(2, "little")
            phrases.append(phrase)
        elif code < len(phrases):
            phrase = phrases[code]
        elif code == len(phrases) and last:
            phrase = last + last[:2]
        else:
            raise InkError("the compressed drawing is damaged")
        text += phrase
        check_limit(len(text), MAX_BYTES, "bytes a file, unpacked")
        if last:
            phrases.append(last + phrase[:2])
        last = phrase
    return text.decode("utf-16-le", "surrogatepass")


def pack(text: str) -> str:
    codes: dict[int, int] = {}  # by a phrase's code, 0 for none, over the 16 bits of the unit after it
    unsent: dict[int, int] = {}  # the units of one-unit phrases that the reader has not met yet
    bits: list[str] = []
    known = 2  # the highest code that the reader can expect

    def put(value: int, width: int) -> None:
        bits.append(bin(value | 1 << width)[:2:-1])

    def send(code: int) -> None:
        nonlocal known
        if (unit := unsent.pop(code, None)) is None:
            put(code, known.bit_length())
        else:
            put(_NARROW if unit < 256 else _WIDE, known.bit_length())
            put(unit, 8 if unit < 256 else 16)
        known += 1 if unit is None else 2

    phrase = 0
    for unit in memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H"):
        if longer := codes.get(phrase << 16 | unit):
            phrase = longer
            continue
        if unit not in codes:
            unsent[codes.setdefault(unit, len(codes) + 3)] = unit
        if phrase:
            send(phrase)
            codes[phrase << 16 | unit] = len(codes) + 3
        phrase = codes[unit]
    if phrase:
        send(phrase)
    put(_END, known.bit_length())
    stream = "".join(bits)
    stream += "0" * (-len(stream) % 24)
    return base64.b64encode(int(stream, 2).to_bytes(len(stream) // 8)).decode()
