import type { Application } from "../../capture-format/application";
import { refusal } from "../../core/errors";
import { basename } from "../../host/path";

/** Such a name survives unchanged as a folder, a route, a skill's name and, with underscores, a Python module. */
const PORTABLE_NAME = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;
const MAX_NAME_LENGTH = 64;
const DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)$/;

const isPortable = (name: string): boolean =>
  PORTABLE_NAME.test(name) && name.length <= MAX_NAME_LENGTH && !DEVICE_NAME.test(name);

function portableName(text: string): string {
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const fit = (name: string): string => name.slice(0, MAX_NAME_LENGTH).replace(/-$/, "");
  const plain = fit(words.join("-"));
  return isPortable(plain) ? plain : fit(`app-${plain}`);
}

/** `org.xfce.mousepad` is `mousepad`, and `org.telegram.desktop` is `telegram`; `gimp-2.10` is not such an id. */
function shortId(id: string): string {
  const parts = id.split(".");
  if (parts.length < 3 || !/^[a-z]{2,}$/i.test(parts[0] ?? "")) return id;
  return parts.findLast((part) => !/^(desktop|app|application|client)$/i.test(part)) ?? id;
}

export function environmentName(application: Application, requested: string | undefined): string {
  if (requested === undefined) {
    const { desktop_entry, executable } = application;
    return portableName(desktop_entry ? shortId(desktop_entry.id) : basename(executable.path));
  }
  if (isPortable(requested)) return requested;
  throw refusal(
    "name_invalid",
    `"${requested}" cannot name an environment. A name starts with a letter and has up to ${MAX_NAME_LENGTH} lower-case letters, digits and single hyphens.`,
    `Pass --name ${portableName(requested)}.`,
  );
}
