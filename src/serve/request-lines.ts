import { isUtf8 } from "node:buffer";

/** Room for the longest text with every character escaped. */
export const MAX_REQUEST_BYTES = 16 << 20;
const NEWLINE = 10;
/** Of a line that is refused, this much of each end is kept, to find the request's id in. */
const END_BYTES = 1024;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const SCALAR = String.raw`(?:${STRING}|-?\d+(?:\.\d+)?|true|false|null)`;
const MEMBER = String.raw`\s*${STRING}\s*:\s*${SCALAR}\s*`;

export class RefusedLine {
  constructor(
    readonly reason: string,
    private readonly head: Buffer,
    private readonly tail: Buffer,
  ) {}

  /** The top-level member `key`, if it stands before the first nested value or after the last. Otherwise null. */
  idNamed(key: string): string | number | null {
    const wanted = String.raw`\s*"${key}"\s*:\s*(${SCALAR})\s*`;
    const [, id = "null"] =
      new RegExp(String.raw`^\s*\{(?:${MEMBER},)*${wanted}[,}]`).exec(this.head.toString()) ??
      new RegExp(String.raw`,${wanted}(?:,${MEMBER})*\}\s*$`).exec(this.tail.toString()) ??
      [];
    try {
      const parsed: unknown = JSON.parse(id);
      return typeof parsed === "string" || typeof parsed === "number" ? parsed : null;
    } catch {
      return null;
    }
  }
}

/** Lines without their breaks. One that is too long is never held in memory. */
export async function* requestLines(reader: {
  read(): Promise<{ value?: Uint8Array }>;
}): AsyncGenerator<string | RefusedLine> {
  let parts: Uint8Array[] = [];
  let length = 0;
  let tail = Buffer.alloc(0);
  const take = (): string | RefusedLine => {
    const isLong = length > MAX_REQUEST_BYTES;
    const bytes = isLong ? Buffer.concat(parts, END_BYTES) : Buffer.concat(parts);
    const reason = isLong ? `The line is over ${MAX_REQUEST_BYTES} bytes.` : "The line is not UTF-8.";
    const line =
      isLong || !isUtf8(bytes) ? new RefusedLine(reason, bytes.subarray(0, END_BYTES), tail) : bytes.toString();
    [parts, length, tail] = [[], 0, Buffer.alloc(0)];
    return line;
  };
  for (let chunk = (await reader.read()).value; chunk; chunk = (await reader.read()).value) {
    for (let start = 0; start < chunk.length; ) {
      const found = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, found < 0 ? chunk.length : found);
      if (length <= MAX_REQUEST_BYTES) parts.push(part);
      length += part.length;
      tail = Buffer.concat([tail, part.subarray(-END_BYTES)]).subarray(-END_BYTES);
      if (found >= 0) yield take();
      start += part.length + 1;
    }
  }
  if (length > 0) yield take();
}
