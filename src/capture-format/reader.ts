import { closeSync, constants, existsSync, fstatSync, openSync, readFileSync } from "node:fs";
import { z } from "zod";
import { errnoOf, messageOf, type ReaError, refusal } from "../core/errors";
import { EVIDENCE_SCHEMA_VERSION } from "../core/evidence";
import { refuseNewerFormat } from "../core/format-version";
import { sha256 } from "../core/sha256";
import { basename, dirname, join, resolve } from "../host/path";
import { systemPath } from "../host/path-bytes";
import {
  CAPTURE_FILE,
  CAPTURE_FORMAT_VERSION,
  type CaptureResult,
  CONTENT_FOLDER,
  captureResultSchema,
  UNFINISHED_MARKER,
} from "./capture";
import { sha256Schema } from "./state";

export interface Capture {
  /** Absolute. */
  folder: string;
  evidenceId: string;
  limitations: string[];
  result: CaptureResult;
  /** Retained bytes, checked against their name. Throws the refusal `capture_damaged` when they are gone or differ. */
  readContent(sha256: string): Uint8Array;
}

/** zod compiles a parser for each object, which pays only for a record of this many characters. */
const WORTH_COMPILING = 1_000_000;

const identitySchema = z.object({
  operation: z.literal("capture_desktop_application"),
  schema_version: z.unknown(),
  normalized_result: z.object({ format_version: z.unknown() }),
});

const evidenceSchema = z.object({
  evidence_id: z.string(),
  limitations: z.array(z.string()),
  normalized_result: captureResultSchema,
});

function notACapture(folder: string, cause: string): ReaError {
  return refusal("not_a_capture", `${folder} is not a capture: ${cause}.`, "Name a folder written by `rea capture`.");
}

function damaged(folder: string, cause: string): ReaError {
  return refusal(
    "capture_damaged",
    `The capture in ${folder} is damaged: ${cause}.`,
    "Restore it from a copy, or capture again.",
  );
}

const exists = (path: string): boolean => existsSync(systemPath(path));

function readRegularFile(path: string): Buffer {
  const descriptor = openSync(systemPath(path), constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (!fstatSync(descriptor).isFile()) throw new Error(`${path} is not a regular file`);
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function readRecord(folder: string): { record: unknown; length: number } {
  let text: string;
  try {
    text = readRegularFile(join(folder, CAPTURE_FILE)).toString();
  } catch (error) {
    if (errnoOf(error) === "ENOTDIR") throw notACapture(folder, "it is not a folder");
    if (errnoOf(error) !== "ENOENT") throw notACapture(folder, messageOf(error));
    if (!exists(folder)) throw notACapture(folder, "it does not exist");
    if (!exists(join(folder, UNFINISHED_MARKER))) throw notACapture(folder, `it holds no ${CAPTURE_FILE}`);
    throw refusal(
      "capture_unfinished",
      `${folder} is an unfinished capture: rea is still writing it, or was killed before it could finish.`,
      "Let that capture end, or capture again.",
    );
  }
  try {
    return { record: JSON.parse(text), length: text.length };
  } catch (error) {
    throw damaged(folder, `${CAPTURE_FILE} is not JSON (${messageOf(error)})`);
  }
}

function readContent(folder: string, name: string): Uint8Array {
  const path = join(CONTENT_FOLDER, name);
  if (!sha256Schema.safeParse(name).success) throw damaged(folder, `"${name}" is not a SHA-256`);
  let bytes: Buffer;
  try {
    bytes = readRegularFile(join(folder, path));
  } catch (error) {
    throw damaged(folder, errnoOf(error) === "ENOENT" ? `${path} is missing` : messageOf(error));
  }
  if (sha256(bytes) !== name) throw damaged(folder, `${path} no longer has the SHA-256 that names it`);
  return bytes;
}

/** Whether the folder is a capture, finished or not. For options that take either a capture or a home. */
export function looksLikeCapture(folder: string): boolean {
  const holds = (name: string): boolean => exists(join(folder, name));
  return holds(UNFINISHED_MARKER) || (holds(CAPTURE_FILE) && holds(CONTENT_FOLDER));
}

/** Opens a capture folder (or its capture.json), refusing anything else and one that is unfinished or too new. */
export function openCapture(path: string): Capture {
  const named = resolve(path);
  const folder = basename(named) === CAPTURE_FILE && !looksLikeCapture(named) ? dirname(named) : named;
  const { record, length } = readRecord(folder);

  const identity = identitySchema.safeParse(record, { jitless: true });
  if (!identity.success) throw notACapture(folder, `its ${CAPTURE_FILE} is not the Evidence of one`);
  refuseNewerFormat("Evidence", folder, identity.data.schema_version, EVIDENCE_SCHEMA_VERSION);
  refuseNewerFormat("capture", folder, identity.data.normalized_result.format_version, CAPTURE_FORMAT_VERSION);

  const parsed = evidenceSchema.safeParse(record, { jitless: length < WORTH_COMPILING });
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw damaged(folder, `${CAPTURE_FILE} at ${issue?.path.join(".")}: ${issue?.message}`);
  }
  const { evidence_id, limitations, normalized_result } = parsed.data;
  return {
    folder,
    evidenceId: evidence_id,
    limitations,
    result: normalized_result,
    readContent: (name) => readContent(folder, name),
  };
}
