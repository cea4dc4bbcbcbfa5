import type { Distribution } from "../../capture-format/application";
import { distributionTitle } from "../../capture-format/archives";
import { refusal } from "../../core/errors";

export interface Base {
  image: string;
  distribution: Distribution;
  limitations: string[];
}

const NAMES: Readonly<Record<string, string>> = { debian: "Debian", ubuntu: "Ubuntu" };

/** A release that is missing here can still be named by its codename. */
const CODENAMES: Readonly<Record<string, string>> = {
  "debian:11": "bullseye",
  "debian:12": "bookworm",
  "debian:13": "trixie",
  "ubuntu:20.04": "focal",
  "ubuntu:22.04": "jammy",
  "ubuntu:24.04": "noble",
};

/** The release of Debian or Ubuntu that the host is, or is built on. */
function officialRelease(host: Distribution): Distribution | undefined {
  if (Object.hasOwn(NAMES, host.id)) return host.codename ? host : undefined;
  const parent = host.derived_from;
  return parent && { ...parent, name: NAMES[parent.id] ?? parent.id, version: null };
}

/** What an image's name says of its distribution, as `docker.io/library/ubuntu:24.04` and `debian:trixie-slim` do. */
function releaseNamedBy(image: string, host: Distribution | undefined): Distribution | undefined {
  const [, id = "", tag = ""] = /(?:^|\/)(debian|ubuntu):([a-z]+|[\d.]+)(?:-[\w.-]+)?(?:@.*)?$/.exec(image) ?? [];
  const name = NAMES[id];
  if (!name) return undefined;
  const version = /^\d/.test(tag) ? (id === "debian" ? tag.replace(/\..*/, "") : tag) : null;
  const codename = version === null ? tag : (CODENAMES[`${id}:${version}`] ?? null);
  const isHost = host?.id === id && (host.codename === codename || (version !== null && host.version === version));
  return isHost ? host : { id, name, version, codename };
}

/** The image that the container is built on, and the distribution whose archive that image installs from. */
export function chooseBase(host: Distribution | null, baseImage: string | undefined): Base {
  const official = host ? officialRelease(host) : undefined;
  if (baseImage === undefined) {
    if (official) return { image: `${official.id}:${official.codename}`, distribution: official, limitations: [] };
    throw refusal(
      "base_image_unknown",
      `The capture was made on ${host ? distributionTitle(host) : "an unknown distribution"}, for which rea knows no container image.`,
      "Name an image that has apt with --base-image.",
    );
  }
  const named = releaseNamedBy(baseImage, official);
  if (named) return { image: baseImage, distribution: named, limitations: [] };
  const distribution = official ?? host ?? { id: "unknown", name: baseImage, version: null, codename: null };
  const assumption = `The base image ${baseImage} is assumed to install from the archive of ${distributionTitle(distribution)}, as the capture host does.`;
  return { image: baseImage, distribution, limitations: [assumption] };
}
