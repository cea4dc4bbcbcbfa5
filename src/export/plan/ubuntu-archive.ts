import type { Distribution } from "../../capture-format/application";

// What is known of Ubuntu's archive without its lists, which a capture from another release does not have.

/** Packages that only install a snap, with the first release in which they do. `chromium` is provided by a stub. */
const SNAP_STUBS: Readonly<Record<string, number>> = {
  chromium: 19.1,
  "chromium-browser": 19.1,
  firefox: 22.04,
  thunderbird: 24.04,
};

/** Since 24.04 two packages provide `libasound2`, so apt refuses that name. One of them is an imitation, for OSS. */
const RENAMED_IN_24_04: Readonly<Record<string, string>> = { libasound2: "libasound2t64" };

const isUbuntuSince = ({ id, version }: Distribution, release: number | undefined): boolean =>
  id === "ubuntu" && release !== undefined && Number(version) >= release;

export function isSnapStub(name: string, base: Distribution): boolean {
  return isUbuntuSince(base, SNAP_STUBS[name]);
}

export function nameOnBase(name: string, base: Distribution): string {
  return isUbuntuSince(base, 24.04) && Object.hasOwn(RENAMED_IN_24_04, name) ? (RENAMED_IN_24_04[name] ?? name) : name;
}
