"""gzip and zip. Python's zipfile is not used: it decodes names and judges damage otherwise than rea's TypeScript."""

import struct
import zlib
from typing import NamedTuple

from rea_limits import MAX_FILE_BYTES, MAX_ZIP_ENTRIES, Allowance, Unviewable, unpacks_too_large

ZIP_STORED, ZIP_DEFLATED = 0, 8


class ZipMember(NamedTuple):
    name: str
    flags: int
    method: int
    crc: int
    size: int
    packed_size: int
    header_at: int


def gunzip(packed: bytes, allowance: Allowance) -> bytes:
    """The trailer's size can lie, so it only raises the limit above that of a plain file."""
    declared = int.from_bytes(packed[-4:], "little") if len(packed) >= 18 else 0
    room = max(declared if declared <= allowance.remaining else 0, MAX_FILE_BYTES)
    members = []
    while packed[:1] not in (b"", b"\0"):
        inflater = zlib.decompressobj(wbits=31)
        try:
            members.append(inflater.decompress(packed, room + 1))
        except zlib.error as error:
            raise Unviewable("malformed", f"Its gzip data is damaged: {error}.") from None
        room -= len(members[-1])
        if room < 0 and declared > allowance.remaining:
            raise unpacks_too_large()
        if room < 0:
            raise Unviewable("limit_exceeded", "It unpacks to more than 64 MiB, and to more than it declares.")
        if not inflater.eof:
            raise Unviewable("malformed", "Its gzip data is damaged: unexpected end of file.")
        packed = inflater.unused_data
    content = b"".join(members)
    allowance.spend(len(content))
    return content


def damaged_zip(detail: str) -> Unviewable:
    return Unviewable("malformed", f"The zip archive is damaged: {detail}.")


def decode_zip_name(name: bytes) -> str:
    """Many programs write UTF-8 names without setting the flag that says so."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp437")


def widen_zip64(fields: list[int], extra: bytes) -> list[int]:
    at = 0
    while at + 4 <= len(extra):
        kind, length = struct.unpack_from("<HH", extra, at)
        if kind == 1:
            wide = iter(struct.unpack_from(f"<{fields.count(0xFFFFFFFF)}Q", extra, at + 4))
            fields = [next(wide) if field == 0xFFFFFFFF else field for field in fields]
        at += 4 + length
    return fields


def read_zip_directory(archive: bytes) -> list[ZipMember]:
    end = archive.rfind(b"PK\x05\x06", 0, max(len(archive) - 18, 0))
    if end < 0 or end < len(archive) - 22 - 0xFFFF:
        raise damaged_zip("its directory is missing")
    is_zip64 = end >= 76 and archive.startswith(b"PK\x06\x07", end - 20)
    stop = end - 76 if is_zip64 else end
    (length,) = (
        struct.unpack_from("<Q", archive, stop + 40) if is_zip64 else struct.unpack_from("<I", archive, end + 12)
    )
    members: list[ZipMember] = []
    at = stop - length
    while at < stop:
        if at < 0 or not archive.startswith(b"PK\x01\x02", at):
            raise damaged_zip("its directory is broken")
        flags, method, crc, packed_size, size, *lengths, header_at = struct.unpack_from("<8xHH4xIIIHHH8xI", archive, at)
        extra_at = at + 46 + lengths[0]
        extent = widen_zip64([size, packed_size, header_at], archive[extra_at : extra_at + lengths[1]])
        members.append(ZipMember(decode_zip_name(archive[at + 46 : extra_at]), flags, method, crc, *extent))
        if len(members) > MAX_ZIP_ENTRIES:
            raise Unviewable("limit_exceeded", f"It has more than {MAX_ZIP_ENTRIES} entries.")
        at += 46 + sum(lengths)
    return members


def list_zip(archive: bytes, allowance: Allowance) -> list[ZipMember]:
    """Lists an archive and charges all that it declares to the allowance, before anything is unpacked."""
    try:
        members = read_zip_directory(archive)
    except struct.error:
        raise damaged_zip("its directory is cut short") from None
    allowance.spend(sum(max(member.size, member.packed_size) for member in members))
    return members


def unzip_member(archive: bytes, member: ZipMember) -> bytes:
    """One entry's content, which must have the size and checksum that the directory declares."""
    if member.flags & 1:
        raise Unviewable("malformed", "The entry is encrypted.")
    if member.method not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unviewable("malformed", f"The entry uses compression method {member.method}; only deflate is read.")
    if member.header_at + 30 > len(archive) or not archive.startswith(b"PK\x03\x04", member.header_at):
        raise damaged_zip("the entry is not where the directory says")
    start = member.header_at + 30 + sum(struct.unpack_from("<HH", archive, member.header_at + 26))
    content = archive[start : start + member.packed_size]
    if member.method == ZIP_DEFLATED and content:
        inflater = zlib.decompressobj(wbits=-15)
        try:
            content = inflater.decompress(content, member.size + 1)
        except zlib.error as error:
            raise damaged_zip(str(error)) from None
        if not inflater.eof:
            raise damaged_zip("the entry does not end where it declares")
    if len(content) != member.size or zlib.crc32(content) != member.crc:
        raise damaged_zip("the entry's checksum is wrong")
    return content
