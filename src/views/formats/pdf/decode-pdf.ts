import { getDocumentProxy } from "unpdf";
import { OPS } from "unpdf/pdfjs";
import { messageOf } from "../../../core/errors";
import type { Json } from "../../../core/json";
import { sha256 } from "../../../core/sha256";
import { Unviewable } from "../../view";
import { MAX_PIXELS, refuseIfTooLarge, refuseIfTooMany } from "../picture/stored";
import { annotationsOf, fieldsOf, frameOf, type StoredAnnotation } from "./annotations";
import { type Matrix, rounded, shortHash } from "./geometry";
import { type PdfImage, pixelsOf } from "./images";
import { MarkReader, type Operators, type Resources } from "./page-marks";
import { type Font, SUBSET_PREFIX } from "./page-text";
import type { OutlineEntry, PdfPage, PdfView } from "./pdf";
import { refuseIfTooManyPages } from "./survey";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf["getPage"]>>;
type Bookmark = NonNullable<Awaited<ReturnType<Pdf["getOutline"]>>>[number];

const INFO_KEYS = ["Title", "Author", "Subject", "Keywords"];
/** How PDF.js names what operators refer to, such as `pattern_p0_1`. The numbers are counters. */
const RESOURCE_NAME = /^(?:g_d\d+_\w+|(?:img|mask|pattern)_p\d+_\d+)$/;
/** PDF.js goes on past what it cannot read, and only warns of it. */
const LOST_CONTENT =
  /translateFont|font loading|Unable to decode|getOperatorList - ignoring|Invalid stream|Ignoring XObject/i;
const IMAGE_TOO_LARGE = /Image exceeded maximum/;

/** What one file has used so far. */
interface Tally {
  pixels: number;
  /** By the name of an image that several pages share. */
  sketches: Map<string | PdfImage, string | undefined>;
  fields: [string, Json][];
  layers: Awaited<ReturnType<Pdf["getOptionalContentConfig"]>>;
}

async function resourcesOf(page: Page, { fnArray, argsArray }: Operators, tally: Tally): Promise<Resources> {
  const storeOf = (name: string) => (name.startsWith("g_") ? page.commonObjs : page.objs);
  for (const name of new Set<string>(argsArray.flatMap((names, at) => (fnArray[at] === OPS.dependency && names) || [])))
    await new Promise((resolve) => storeOf(name).get(name, resolve));
  const named = (name: string): unknown => (storeOf(name).has(name) ? storeOf(name).get(name) : undefined);
  const sketch = (image: PdfImage | null | undefined): string | undefined => {
    if (!image?.data) return undefined;
    tally.pixels += image.width * image.height;
    refuseIfTooMany(0, tally.pixels);
    return pixelsOf(image);
  };
  const font = (name: string) => (named(name) ?? {}) as Font;
  const pixels = (image: string | PdfImage): string | undefined =>
    typeof image === "string"
      ? tally.sketches.getOrInsertComputed(image, () => sketch(named(image) as PdfImage | null))
      : sketch(image);
  const gradients = new Map<string, string>();
  const hashOf = (value: unknown): string =>
    shortHash(JSON.stringify(value ?? null, (_, part) => (isResourceName(part) ? contentOf(part) : part)));
  const contentOf = (name: string): string | undefined =>
    name.includes("pattern_")
      ? gradients.getOrInsertComputed(name, () => hashOf(named(name)))
      : (pixels(name) ?? font(name).name?.replace(SUBSET_PREFIX, ""));
  return { font, pixels, pattern: hashOf, isLayerShown: (layer) => tally.layers.isVisible(layer) };
}

const isResourceName = (value: unknown): value is string => typeof value === "string" && RESOURCE_NAME.test(value);

/** The page's own operators, and then those of each annotation that draws something. */
function splitAtAnnotations({ fnArray, argsArray }: Operators): Operators[] {
  const starts = [0, ...fnArray.keys().filter((at) => fnArray[at] === OPS.beginAnnotation)];
  return starts.map((start, at) => ({
    fnArray: fnArray.slice(start, starts[at + 1]),
    argsArray: argsArray.slice(start, starts[at + 1]),
  }));
}

async function readPage(pdf: Pdf, page: Page, tally: Tally): Promise<PdfPage> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  const shown = { width, height, transform: transform as unknown as Matrix };
  const operators = await page.getOperatorList();
  const resources = await resourcesOf(page, operators, tally);
  const [own = operators, ...appearances] = splitAtAnnotations(operators);
  const marks = new MarkReader(shown, resources).read(own);
  const stored: StoredAnnotation[] = await page.getAnnotations();
  const byId = new Map(stored.map((each) => [each.id, each]));
  for (const appearance of appearances) {
    marks.pictures.push(...new MarkReader(shown, resources).read(appearance).pictures);
    const annotation = byId.get(String(appearance.argsArray[0]?.[0]));
    if (annotation) annotation.appearance = new MarkReader(frameOf(annotation), resources).read(appearance);
  }
  for (const link of stored) if (link.dest) link.page = await pageNumberOf(pdf, link);
  for (const field of fieldsOf(stored)) tally.fields.push(field);
  page.cleanup();
  const [across, high] = page.rotate % 180 === 0 ? [width, height] : [height, width];
  const annotations = annotationsOf(stored, shown.transform);
  return { width: rounded(across), height: rounded(high), rotation: page.rotate, ...marks, annotations };
}

/** Undefined for a bookmark or a link that leads nowhere. */
async function pageNumberOf(pdf: Pdf, { dest }: Pick<StoredAnnotation, "dest">): Promise<number | undefined> {
  const [target] = (typeof dest === "string" ? await pdf.getDestination(dest) : dest) ?? [];
  const index = typeof target === "number" ? target : target && (await pdf.getPageIndex(target).catch(() => undefined));
  return typeof index === "number" ? index + 1 : undefined;
}

async function* outlineOf(pdf: Pdf, bookmarks: Bookmark[], level = 1): AsyncGenerator<OutlineEntry> {
  for (const bookmark of bookmarks) {
    const { title, url, items } = bookmark;
    const page = await pageNumberOf(pdf, bookmark);
    yield { title, level, ...(page && { page }), ...(url && { url }) };
    yield* outlineOf(pdf, items, level + 1);
  }
}

async function attachmentsOf(pdf: Pdf): Promise<Record<string, string>> {
  const digests: [string, string][] = [];
  for (const [id, { filename }] of (await pdf.getAttachments()) ?? [])
    digests.push([filename, sha256((await pdf.getAttachmentContent(id)) ?? "")]);
  return Object.fromEntries(digests);
}

async function readOpened(pdf: Pdf): Promise<PdfView> {
  refuseIfTooManyPages(pdf.numPages);
  const tally: Tally = { pixels: 0, sketches: new Map(), fields: [], layers: await pdf.getOptionalContentConfig() };
  const pages: PdfPage[] = [];
  for (let number = 1; number <= pdf.numPages; number++)
    pages.push(await readPage(pdf, await pdf.getPage(number), tally));
  const info = (await pdf.getMetadata()).info as Record<string, unknown>;
  const stated = INFO_KEYS.filter((key) => typeof info[key] === "string" && info[key] !== "");
  return {
    page_count: pages.length,
    info: Object.fromEntries(stated.map((key) => [key.toLowerCase(), String(info[key])])),
    outline: await Array.fromAsync(outlineOf(pdf, (await pdf.getOutline()) ?? [])),
    fields: Object.fromEntries(tally.fields),
    attachments: await attachmentsOf(pdf),
    ...(Boolean(info.EncryptFilterName) && { encrypted: true }),
    pages,
  };
}

/** Runs apart. Undefined for a file that needs a password. */
export async function decodePdf(bytes: Uint8Array): Promise<PdfView | undefined> {
  const warnings: string[] = [];
  console.warn = (warning) => warnings.push(String(warning));
  let pdf: Pdf | undefined;
  try {
    // PDF.js takes the bytes for its own.
    pdf = await getDocumentProxy(new Uint8Array(bytes), {
      maxImageSize: MAX_PIXELS,
      disableFontFace: false,
      fontExtraProperties: true,
    });
    const view = await readOpened(pdf);
    if (warnings.some((warning) => IMAGE_TOO_LARGE.test(warning))) refuseIfTooLarge(MAX_PIXELS, 2);
    return warnings.some((warning) => LOST_CONTENT.test(warning)) ? { ...view, unread: sha256(bytes) } : view;
  } catch (error) {
    const name = (error as Error | undefined)?.name;
    if (name === "PasswordException") return undefined;
    if (name !== "InvalidPDFException" && name !== "UnknownErrorException") throw error;
    throw new Unviewable("malformed", `The PDF is damaged: ${messageOf(error).replace(/\.$/, "")}.`);
  } finally {
    await pdf?.loadingTask.destroy();
  }
}
