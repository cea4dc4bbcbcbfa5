/** One OpenPGP public key with its user ids, subkeys and signatures. */
export interface PublicKey {
  /** As a keyring that gpgv reads. */
  packets: Buffer;
  /** The armored block that it came in, when that block holds nothing else. */
  armor?: Buffer;
}

const SECRET_KEY = 5;
const PUBLIC_KEY = 6;
/** Signature, user id, public subkey and user attribute. */
const PARTS_OF_A_KEY = [2, 13, 14, 17];

const ARMORED_BLOCK = /-----BEGIN PGP PUBLIC KEY BLOCK-----[\s\S]*?-----END PGP PUBLIC KEY BLOCK-----/g;

/** The packet at `at`, by RFC 9580 section 4.2. Keys never use the partial and indeterminate lengths. */
function packetAt(bytes: Buffer, at: number): { tag: number; end: number } | undefined {
  const header = Buffer.alloc(6);
  bytes.copy(header, 0, at, at + header.length);
  const [first = 0, second = 0, third = 0] = header;
  if (first < 0x80) return undefined;
  if (first < 0xc0) {
    const width = [1, 2, 4][first & 3];
    return width ? { tag: (first >> 2) & 15, end: at + 1 + width + header.readUIntBE(1, width) } : undefined;
  }
  const tag = first & 63;
  if (second < 192) return { tag, end: at + 2 + second };
  if (second < 224) return { tag, end: at + 3 + ((second - 192) << 8) + third + 192 };
  return second === 255 ? { tag, end: at + 6 + header.readUInt32BE(2) } : undefined;
}

function splitPackets(bytes: Buffer): Buffer[] {
  const keys: Buffer[][] = [];
  let current: Buffer[] | undefined;
  for (let at = 0; at < bytes.length; ) {
    const packet = packetAt(bytes, at);
    if (!packet || packet.end > bytes.length) break;
    if (packet.tag === SECRET_KEY) current = undefined;
    if (packet.tag === PUBLIC_KEY) {
      current = [];
      keys.push(current);
    }
    if (packet.tag === PUBLIC_KEY || PARTS_OF_A_KEY.includes(packet.tag)) current?.push(bytes.subarray(at, packet.end));
    at = packet.end;
  }
  return keys.map((packets) => Buffer.concat(packets));
}

/** The key blocks of GnuPG's keybox, which `gpg --keyring FILE --import` writes. */
function keyboxBlocks(bytes: Buffer): Buffer[] {
  const blocks: Buffer[] = [];
  for (let at = 0; at + 16 <= bytes.length && bytes.readUInt32BE(at) > 0; at += bytes.readUInt32BE(at)) {
    const start = at + bytes.readUInt32BE(at + 8);
    if (bytes[at + 4] === 2) blocks.push(bytes.subarray(start, start + bytes.readUInt32BE(at + 12)));
  }
  return blocks;
}

function splitArmored(block: string): PublicKey[] {
  const body = block.split("\n").filter((line) => /^[A-Za-z0-9+/]+=*$|^=+$/.test(line.trim()));
  const decoded = Buffer.from(body.join(""), "base64");
  return splitPackets(decoded).map((packets) =>
    packets.equals(decoded) ? { packets, armor: Buffer.from(`${block}\n`) } : { packets },
  );
}

/** The public keys of a binary, armored or keybox keyring, one by one. Secret keys are never among them. */
export function splitKeyring(bytes: Buffer): PublicKey[] {
  const armored = bytes.toString().match(ARMORED_BLOCK);
  if (armored) return armored.flatMap(splitArmored);
  const blocks = bytes.toString("latin1", 8, 12) === "KBXf" ? keyboxBlocks(bytes) : [bytes];
  return blocks.flatMap(splitPackets).map((packets) => ({ packets }));
}
