// Tells a few kinds of file by their first bytes, without loading their readers.

/** The same memory, not a copy. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** `magic` spells each byte as a Latin-1 character. */
export const startsWith = (bytes: Uint8Array, magic: string, at = 0): boolean =>
  asBuffer(bytes).toString("latin1", at, at + magic.length) === magic;

export const SQLITE_SIGNATURE = "SQLite format 3\0";

export const isSqlite = (bytes: Uint8Array): boolean => startsWith(bytes, SQLITE_SIGNATURE);

export const isGzip = (bytes: Uint8Array): boolean => startsWith(bytes, "\x1f\x8b");

export const isZip = (bytes: Uint8Array): boolean => startsWith(bytes, "PK\x03\x04");
