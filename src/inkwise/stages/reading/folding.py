"""Text without its case, accents and punctuation, which is how it is decoded, searched and scored."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_APOSTROPHES = re.compile("['\u2019]")
_WORD = re.compile(r"[^\W_]+")
# Letters whose stroke Unicode does not count as an accent, and Greek's final sigma.
_PLAIN = str.maketrans("øłđ\u0131ς", "oldi\u03c3")
_UNSPACED = re.compile("[\u3005\u3040-\u30ff\u3400-\u9fff\U00020000-\U0002ffff]")


def plain_letters(text: str) -> str:
    """Lower case, without accents. Everything else stays."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).lower().translate(_PLAIN)


def fold(text: str) -> str:
    """The words of the text in plain letters, with one space between them."""
    return " ".join(_WORD.findall(_APOSTROPHES.sub("", plain_letters(text).replace("ß", "ss"))))


def is_unspaced(character: str) -> bool:
    """Whether it is Chinese or Japanese, which put no spaces between words."""
    return bool(_UNSPACED.match(character))
