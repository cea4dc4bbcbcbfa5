import { encodingByMark, type HomeEncoding, homeOffsets, respellHome } from "../../bundle/home-spelling";
import { COMPUTER_HOME } from "../../bundle/plan-schema";
import { asBuffer, isGzip, isZip } from "../../host/signatures";
import { decodeText } from "../../views/formats/decode";
import { gunzip, listZip, unzipMember } from "../../views/formats/unpack";
import { Allowance } from "../../views/limits";
import { Unviewable } from "../../views/view";

/** What a gzip file or a zip archive holds. Nothing, for other content and for what cannot be unpacked. */
export function unpackedParts(bytes: Uint8Array): Buffer[] {
  const packed = asBuffer(bytes);
  try {
    if (isGzip(packed)) return [gunzip(packed, new Allowance())];
    return isZip(packed) ? listZip(packed, new Allowance()).map((member) => unzipMember(packed, member)) : [];
  } catch (error) {
    if (error instanceof Unviewable) return [];
    throw error;
  }
}

/** Text, gzipped or not, with the captured home respelled as the computer's. Other content is returned as it is. */
export function withComputerHome(bytes: Uint8Array, respellings: ReadonlyMap<string, string>): Uint8Array {
  const [plain = bytes] = isGzip(bytes) && respellings.size > 0 ? unpackedParts(bytes) : [];
  const encoding = encodingByMark(plain);
  let respelled = plain;
  for (const [from, to] of respellings) respelled = respellHome(respelled, from, to, encoding);
  if (respelled === plain || !decodeText(asBuffer(plain))) return bytes;
  return plain === bytes ? respelled : Bun.gzipSync(Buffer.from(respelled));
}

/** The encoding in which a text file spells the computer's home, if it does. */
export function computerHomeEncoding(bytes: Uint8Array): HomeEncoding | undefined {
  const encoding = encodingByMark(bytes);
  return homeOffsets(bytes, COMPUTER_HOME, encoding).length > 0 && decodeText(asBuffer(bytes)) ? encoding : undefined;
}
