"""Bytes to text. Encodings mean what the WHATWG Encoding Standard says, as they do in rea's TypeScript."""

import codecs
import re

CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0e-\x19\x1c-\x1f]")
XML_DECLARATION = re.compile(rb"""<\?xml[ \t\r\n][^>]*?encoding[ \t\r\n]*=[ \t\r\n]*["']([A-Za-z0-9._-]+)["']""")
LATIN_1 = re.compile(r"iso[-_]?8859-1|latin-?1")
SINGLE_BYTE_ENCODING = re.compile(r"iso-8859-[0-9]+|(?:windows-|cp)125[0-8]|koi8-[ru]")
WIDER_CODECS = {"iso-8859-9": "cp1254", "iso-8859-11": "cp874"}
MULTI_BYTE_CODECS = {
    "shift_jis": "cp932",
    "euc-jp": "euc_jp",
    "euc-kr": "cp949",
    "gbk": "gb18030",
    "gb2312": "gb18030",
    "gb18030": "gb18030",
    "big5": "big5hkscs",
}


def decode_strictly(content: bytes, codec: str) -> str | None:
    try:
        text = content.decode(codec)
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text


def decode_single_bytes(content: bytes, encoding: str) -> str | None:
    """Where Python's code pages have gaps from 0x80 to 0x9F, the standard's have the control of that number."""
    codec = WIDER_CODECS.get(encoding, encoding)
    try:
        letters = [bytes([byte]).decode(codec, "ignore") for byte in range(256)]
        table = "".join(letter or (chr(byte) if byte < 0xA0 else "\ufffe") for byte, letter in enumerate(letters))
        return codecs.charmap_decode(content, "strict", table)[0]
    except (LookupError, UnicodeDecodeError):
        return None


def plausible(text: str | None) -> str | None:
    return None if text is None or CONTROL_CHARACTER.search(text) else text


def decode_as_declared(content: bytes) -> str | None:
    declaration = XML_DECLARATION.match(content[:256])
    declared = declaration[1].decode().lower() if declaration else ""
    if LATIN_1.fullmatch(declared):
        return content.decode("latin-1")
    if SINGLE_BYTE_ENCODING.fullmatch(declared):
        return decode_single_bytes(content, declared)
    return decode_strictly(content, MULTI_BYTE_CODECS[declared]) if declared in MULTI_BYTE_CODECS else None


def may_be_text(content: bytes) -> bool:
    """Tells most data from text without decoding it."""
    return bool(re.match(rb"\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0]", content)) or b"\0" not in content


def decode_text(content: bytes) -> str | None:
    """The text of a file, without its byte-order mark. None for one that is not text."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return decode_strictly(content, "utf-16")
    zeros = [byte == 0 for byte in content[:4]]
    if zeros == [False, True, False, True]:
        return plausible(decode_strictly(content, "utf-16-le"))
    if zeros == [True, False, True, False]:
        return plausible(decode_strictly(content, "utf-16-be"))
    if b"\0" in content:
        return None
    declared = decode_as_declared(content)
    if declared is not None:
        return declared
    unmarked = content.removeprefix(codecs.BOM_UTF8)
    text = decode_strictly(unmarked, "utf-8")
    return plausible(decode_single_bytes(unmarked, "cp1252")) if text is None else text
