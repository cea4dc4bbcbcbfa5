import { MEBIBYTE } from "../../limits";
import { Unviewable } from "../../view";
import { MAX_PIXELS, refuseIfTooLarge, refuseIfTooMany } from "../picture/stored";

const MAX_PAGES = 5000;
/** Each save that appends to a file may store a page again. */
const MOST_VERSIONS_OF_A_PAGE = 2;
const MAX_STREAM_BYTES = 32 * MEBIBYTE;
const MAX_STREAMS_BYTES = 256 * MEBIBYTE;
const LONGEST_DICTIONARY = 4096;

const tooLarge = (what: string, bytes: number) =>
  new Unviewable("limit_exceeded", `${what} to more than ${Math.round(bytes / MEBIBYTE)} MiB.`);

export function refuseIfTooManyPages(pages: number): void {
  if (pages > MAX_PAGES) throw new Unviewable("limit_exceeded", `It has more than ${MAX_PAGES} pages.`);
}

function pagesIn(objects: Buffer): number {
  let pages = 0;
  for (let at = objects.indexOf("/Page"); at >= 0; at = objects.indexOf("/Page", at + 1))
    if (/\/Type\s*\/Page\b/.test(objects.toString("latin1", Math.max(0, at - 8), at + 6))) pages++;
  return pages;
}

/** What a deflated stream holds. Nothing for one that is damaged or encrypted, which PDF.js will judge. */
function unpack(stream: Buffer, layers: number, limit = MAX_STREAM_BYTES): Buffer {
  const zlib = process.getBuiltinModule("node:zlib");
  let content = stream;
  try {
    for (let layer = 0; layer < layers; layer++)
      content = zlib.inflateSync(content, { maxOutputLength: limit, finishFlush: zlib.constants.Z_SYNC_FLUSH });
    return content;
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge("One of its streams unpacks", limit);
    return Buffer.alloc(0);
  }
}

/** The size that a picture's dictionary states outright, and not by a reference. */
function areaOf(dictionary: string): number | undefined {
  const [width, height] = ["Width", "Height"].map((key) =>
    Number(new RegExp(`/${key}\\s+(\\d+)\\s*[/>]`).exec(dictionary)?.[1]),
  );
  if (!width || !height) return undefined;
  refuseIfTooLarge(width, height);
  return width * height;
}

/**
 * Refuses what PDF.js would repair without a word, or spend all memory on: a file that is cut short, and streams that
 * unpack without end. What this cannot see, as in an encrypted file, meets the bound on the reader's memory.
 */
export function surveyPdf(bytes: Buffer): void {
  const end = bytes.lastIndexOf("%%EOF");
  if (end < 0 || bytes.includes(" obj", end)) throw new Unviewable("malformed", "The PDF is damaged: it is cut short.");
  let [unpacked, pixels, pages] = [0, 0, pagesIn(bytes)];
  refuseIfTooManyPages(pages / MOST_VERSIONS_OF_A_PAGE);
  for (let at = bytes.indexOf("stream"), last = 0; at >= 0; at = bytes.indexOf("stream", last)) {
    const before = bytes.toString("latin1", Math.max(last, at - LONGEST_DICTIONARY), at);
    last = at + "stream".length;
    if (!before.trimEnd().endsWith(">>")) continue;
    const dictionary = before.slice(Math.max(0, before.lastIndexOf(" obj")));
    const start = last + (bytes[last] === 0x0d && bytes[last + 1] === 0x0a ? 2 : 1);
    const stop = bytes.indexOf("endstream", start);
    if (stop < 0) return;
    last = stop + "endstream".length;
    const layers = dictionary.match(/\/Fl(?:ateDecode)?\b/g)?.length ?? 0;
    if (/\/Subtype\s*\/Image\b/.test(dictionary)) {
      const area = areaOf(dictionary) ?? 0;
      pixels += area;
      refuseIfTooMany(0, pixels);
      // At most four colours. The usual limit on top is room for each row's predictor.
      const bytesPerPixel = /\/BitsPerComponent\s+16\b/.test(dictionary) ? 8 : 4;
      unpack(bytes.subarray(start, stop), layers, MAX_STREAM_BYTES + bytesPerPixel * (area || MAX_PIXELS));
    } else if (layers > 0 && !/\/EmbeddedFile\b/.test(dictionary)) {
      const content = unpack(bytes.subarray(start, stop), layers);
      unpacked += content.length;
      if (dictionary.includes("/ObjStm")) pages += pagesIn(content);
    }
    refuseIfTooManyPages(pages / MOST_VERSIONS_OF_A_PAGE);
    if (unpacked > MAX_STREAMS_BYTES) throw tooLarge("Its streams unpack", MAX_STREAMS_BYTES);
  }
}
