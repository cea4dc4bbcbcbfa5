import { isUtf8 } from "node:buffer";

export interface Decoded {
  text: string;
  encoding: string;
  note?: string;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what tells data from text
const CONTROL = /[\x00-\x08\x0b\x0e-\x19\x1c-\x1f]/;
const XML_DECLARATION = /^<\?xml[ \t\r\n][^>]*?encoding[ \t\r\n]*=[ \t\r\n]*["']([A-Za-z0-9._-]+)["']/;
const LATIN_1 = /^(?:iso[-_]?8859-1|latin-?1)$/;
const OTHER_ENCODINGS =
  /^(?:iso-8859-[0-9]+|(?:windows-|cp)125[0-8]|koi8-[ru]|shift_jis|euc-(?:jp|kr)|gb(?:k|2312|18030)|big5)$/;

function strictly(bytes: Uint8Array, encoding: string): Decoded | undefined {
  try {
    const text = new TextDecoder(encoding as "utf-8", { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : { text, encoding };
  } catch {
    return undefined;
  }
}

/** A guess stands only if it gives no control characters. */
function guess(bytes: Uint8Array, encoding: string, note: string): Decoded | undefined {
  const decoded = strictly(bytes, encoding);
  return decoded && !CONTROL.test(decoded.text) ? { ...decoded, note } : undefined;
}

function asDeclared(bytes: Buffer): Decoded | undefined {
  const declared = XML_DECLARATION.exec(bytes.toString("latin1", 0, 256))?.[1]?.toLowerCase() ?? "";
  if (LATIN_1.test(declared)) return { text: bytes.toString("latin1"), encoding: "iso-8859-1" };
  return OTHER_ENCODINGS.test(declared) ? strictly(bytes, declared) : undefined;
}

/** Tells most data from text without decoding it. */
export function mayBeText(bytes: Buffer): boolean {
  const opening = bytes.toString("latin1", 0, 4);
  return /^(?:\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/.test(opening) || !bytes.includes(0);
}

/** The text of a file, without its byte-order mark. Undefined for one that is not text. */
export function decodeText(bytes: Buffer): Decoded | undefined {
  const [first, second, third, fourth] = bytes.subarray(0, 4);
  if (first === 0xff && second === 0xfe) return strictly(bytes, "utf-16le");
  if (first === 0xfe && second === 0xff) return strictly(bytes, "utf-16be");
  const unmarked = "Read as UTF-16 without a byte-order mark, because every other byte at its start is zero.";
  if (first && second === 0 && third && fourth === 0) return guess(bytes, "utf-16le", unmarked);
  if (first === 0 && second && third === 0 && fourth) return guess(bytes, "utf-16be", unmarked);
  if (bytes.includes(0)) return undefined;
  const declared = asDeclared(bytes);
  if (declared) return declared;
  const marked = first === 0xef && second === 0xbb && third === 0xbf;
  if (isUtf8(bytes)) return { text: bytes.toString("utf8", marked ? 3 : 0), encoding: "utf-8" };
  const note = "Read as Windows-1252 (which includes Latin-1), because it is not valid UTF-8.";
  return guess(bytes.subarray(marked ? 3 : 0), "windows-1252", note);
}
