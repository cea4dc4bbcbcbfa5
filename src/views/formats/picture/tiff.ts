import type { IFD } from "utif2";
import { Directory } from "./directories";
import { type ColourMode, damaged, type Raster, refuseIfTooLarge, type Stored, slice } from "./stored";

// biome-ignore format: a table
const TAG = { kind: 254, width: 256, height: 257, depth: 258, compression: 259, colours: 262, strips: 273, orientation: 274,
  samples: 277, stripSizes: 279, planes: 284, tileWidth: 322, tileHeight: 323, tiles: 324, tileSizes: 325, extra: 338, numbers: 339 };
/** Those, and the order of bits, rows per strip, fax options, predictor, palette, JPEG tables and subsampling. */
const DECODERS_TAGS = [...Object.values(TAG), 266, 278, 292, 317, 320, 347, 530];
const MODES: Record<number, ColourMode> = { 0: "grey", 1: "grey", 2: "rgb", 3: "indexed", 5: "cmyk", 6: "rgb" };
/** None, the two of fax machines, LZW, JPEG, deflate twice, and PackBits. */
const COMPRESSIONS = [1, 3, 4, 5, 7, 8, 32946, 32773];
const [LZW, JPEG, IS_THUMBNAIL, PREMULTIPLIED] = [5, 7, 1, 1];
const [LZW_CLEAR, LZW_END] = [256, 257];

export interface TiffPage extends Stored {
  directory: Directory;
  strips: Buffer[];
  orientation: number;
  isPremultiplied: boolean;
}

function pageOf(bytes: Buffer, directory: Directory): TiffPage | undefined {
  const [width = 0, height = 0] = [directory.number(TAG.width), directory.number(TAG.height)];
  refuseIfTooLarge(width, height);
  refuseIfTooLarge(directory.number(TAG.tileWidth) ?? 1, directory.number(TAG.tileHeight) ?? 1);
  const starts = [TAG.strips, TAG.tiles].flatMap((tag) => directory.numbers(tag));
  const sizes = [TAG.stripSizes, TAG.tileSizes].flatMap((tag) => directory.numbers(tag));
  if (starts.length === 0) throw damaged("it holds no pixels");
  const strips = starts.map((start, at) => slice(bytes, start, sizes[at] ?? 0));
  const [mode, compression = 1] = [MODES[directory.number(TAG.colours) ?? -1], directory.number(TAG.compression)];
  const depths = directory.numbers(TAG.depth);
  const isDecodable =
    COMPRESSIONS.includes(compression) &&
    (directory.number(TAG.colours) !== 6 || compression === JPEG) &&
    (directory.number(TAG.planes) !== 2 || depths.length === 1) &&
    (directory.number(TAG.numbers) ?? 1) === 1 &&
    Math.max(depths.length, directory.number(TAG.samples) ?? 1) <= 5 &&
    depths.every((depth) => depth <= 16);
  if (!mode || !isDecodable) return undefined;
  const loss = compression === JPEG ? "lossy" : mode === "indexed" ? mode : "exact";
  const orientation = directory.number(TAG.orientation) ?? 1;
  return {
    width,
    height,
    mode,
    loss,
    directory,
    strips,
    orientation,
    isPremultiplied: directory.number(TAG.extra) === PREMULTIPLIED,
  };
}

/** Undefined for a kind of TIFF that is not decoded, such as a camera's raw file. */
export function surveyTiff(bytes: Buffer): TiffPage[] | undefined {
  const pages = Directory.first(bytes)
    .chain()
    .flatMap((each) => ((each.number(TAG.kind) ?? 0) & IS_THUMBNAIL ? [] : [pageOf(bytes, each)]));
  return pages.length > 0 && pages.every((page) => page !== undefined) ? pages : undefined;
}

/** The library loops without end on an LZW code that is not in its table yet. */
function refuseUnknownCodes(strip: Buffer): void {
  // The first code after a clearing adds no entry, so until then the table ends at the code that means the end.
  for (let bit = 0, width = 9, next = LZW_END; bit + width <= 8 * strip.length; ) {
    const at = bit >> 3;
    const window = ((strip[at] ?? 0) << 16) | ((strip[at + 1] ?? 0) << 8) | (strip[at + 2] ?? 0);
    const code = (window >> (24 - (bit & 7) - width)) & ((1 << width) - 1);
    const isFirst = bit === 0;
    bit += width;
    if (code === LZW_END) return;
    if (code === LZW_CLEAR && (isFirst || next > LZW_END)) [width, next] = [9, LZW_END];
    else if (isFirst || code === LZW_CLEAR || code > next) throw damaged("its pixels cannot be decoded");
    else if (++next + 1 === 1 << width && width < 12) width++;
  }
}

export async function* decodeTiff(bytes: Buffer, pages: TiffPage[]): AsyncGenerator<[TiffPage, Raster]> {
  const { default: utif } = await import("utif2");
  const file = new Uint8Array(bytes).buffer;
  for (const page of pages) {
    if (page.directory.number(TAG.compression) === LZW) page.strips.forEach(refuseUnknownCodes);
    // The library's own reader of directories trusts their counts, and a damaged one keeps it busy without end.
    const present = DECODERS_TAGS.filter((tag) => page.directory.typeOf(tag) !== undefined);
    const directory = Object.fromEntries(present.map((tag) => [`t${tag}`, page.directory.numbers(tag)])) as IFD;
    utif.decodeImage(file, directory);
    const data = utif.toRGBA8(directory);
    for (let at = 0; page.isPremultiplied && at < data.length; at++) {
      const alpha = data[at | 3] || 255;
      if ((at & 3) < 3) data[at] = Math.min(255, Math.round(((data[at] ?? 0) * 255) / alpha));
    }
    yield [page, { width: page.width, height: page.height, data }];
  }
}
