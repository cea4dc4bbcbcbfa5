import DBusBuffer from "dbus-native/lib/dbus-buffer";
import marshall from "dbus-native/lib/marshall";

// The library reads and writes bodies. Its general code for headers took half the time of reading a tree.

export const FIXED_HEADER_BYTES = 16;
const LITTLE_ENDIAN = "l".charCodeAt(0);
const [METHOD_CALL, METHOD_RETURN, METHOD_ERROR, SIGNAL] = [1, 2, 3, 4];
const Field = {
  path: 1,
  interface: 2,
  member: 3,
  errorName: 4,
  replySerial: 5,
  destination: 6,
  sender: 7,
  signature: 8,
};

/** Every text here but those in `body` is ASCII. */
export interface MethodCall {
  destination: string;
  path: string;
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

const alignedTo8 = (offset: number): number => (offset + 7) & ~7;

export function encodeCall(call: MethodCall, serial: number): Buffer {
  const { destination, path, member, signature = "" } = call;
  const body = signature ? marshall(signature, call.body ?? []) : undefined;
  const texts = destination.length + path.length + call.interface.length + member.length + signature.length;
  const room = FIXED_HEADER_BYTES + 5 * 16 + texts + (body?.length ?? 0);
  const bytes = Buffer.allocUnsafe(room).fill(0);
  let at = FIXED_HEADER_BYTES;
  const field = (code: number, type: "o" | "s" | "g", text: string): void => {
    at = bytes.writeUInt32LE(code | (1 << 8) | (type.charCodeAt(0) << 16), alignedTo8(at));
    at = type === "g" ? bytes.writeUInt8(text.length, at) : bytes.writeUInt32LE(text.length, at);
    at += bytes.write(text, at, "latin1") + 1;
  };
  field(Field.path, "o", path);
  field(Field.interface, "s", call.interface);
  field(Field.member, "s", member);
  field(Field.destination, "s", destination);
  if (signature) field(Field.signature, "g", signature);
  bytes.writeUInt32LE(LITTLE_ENDIAN | (METHOD_CALL << 8) | (1 << 24));
  bytes.writeUInt32LE(body?.length ?? 0, 4);
  bytes.writeUInt32LE(serial, 8);
  bytes.writeUInt32LE(at - FIXED_HEADER_BYTES, 12);
  return bytes.subarray(0, alignedTo8(at) + (body?.copy(bytes, alignedTo8(at)) ?? 0));
}

function word(bytes: Buffer, start: number, offset: number): number {
  return bytes[start] === LITTLE_ENDIAN ? bytes.readUInt32LE(start + offset) : bytes.readUInt32BE(start + offset);
}

/** The length of the message at `start`, of which the fixed header must be there. */
export function messageLength(bytes: Buffer, start: number): number {
  return FIXED_HEADER_BYTES + Math.ceil(word(bytes, start, 12) / 8) * 8 + word(bytes, start, 4);
}

export interface Signal {
  sender: string;
  path: string;
  member: string;
}

/** The whole message at `start`: a reply or a signal. Undefined when it is a call, which nobody here answers. */
export function decodeMessage(
  bytes: Buffer,
  start: number,
): { serial: number; error?: string; signal?: Signal; body: unknown[] } | undefined {
  const kind = bytes[start + 1];
  if (kind !== METHOD_RETURN && kind !== METHOD_ERROR && kind !== SIGNAL) return undefined;
  const signal = kind === SIGNAL ? { sender: "", path: "", member: "" } : undefined;
  const fieldsEnd = FIXED_HEADER_BYTES + word(bytes, start, 12);
  let [serial, signature] = [0, ""];
  let error: string | undefined;
  for (let at = FIXED_HEADER_BYTES; at < fieldsEnd; at = alignedTo8(at)) {
    const code = bytes[start + at];
    const type = String.fromCharCode(bytes.readUInt8(start + at + 2));
    const number = type === "g" ? bytes.readUInt8(start + at + 4) : word(bytes, start, at + 4);
    at += type === "g" ? 5 : 8;
    if (code === Field.replySerial) serial = number;
    if (code === Field.signature) signature = bytes.toString("latin1", start + at, start + at + number);
    if (code === Field.errorName) error = bytes.toString("latin1", start + at, start + at + number);
    for (const name of signal ? (["sender", "path", "member"] as const) : []) {
      if (signal && code === Field[name]) signal[name] = bytes.toString("latin1", start + at, start + at + number);
    }
    if (type !== "u") at += number + 1;
  }
  const encoded = bytes.subarray(start + alignedTo8(fieldsEnd), start + messageLength(bytes, start));
  const body = signature
    ? new DBusBuffer(encoded, undefined, { plainValues: true }, bytes.readUInt8(start)).read(signature)
    : [];
  return { serial, error, signal, body };
}
