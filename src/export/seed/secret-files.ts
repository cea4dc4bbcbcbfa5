import { closeSync, openSync, readSync } from "node:fs";
import type { LaunchPlan } from "../../bundle/launch-schema";
import type { SeedFile } from "../../bundle/plan-schema";
import type { CapturedHost } from "../../capture-format/capture";
import { refusal } from "../../core/errors";
import { shellQuote } from "../../core/shell-quote";
import { isWithin } from "../../host/file-tree";
import { folderTree } from "../../host/folder-tree";
import { join, resolve } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import { isSqlite, SQLITE_SIGNATURE } from "../../host/signatures";
import { secretByPath } from "../../state/secret-places";
import { mayBePassword, namesPassword, type SecretKind } from "../../state/secrets";
import type { SqlValue } from "../../views/view";
import { viewFile } from "../../views/view-file";
import { commandHoldsSecret, PRIVATE_DATA, type PrivateDataKind, type PrivateDataWarning } from "./private-data";

/** These are told, and stop no export. */
const ONLY_TOLD: readonly PrivateDataKind[] = ["host_name", "user_name", "history"];
/** No more than `{}` and a line end. */
const EMPTY_BYTES = 4;
const TOKEN_NAME = /(?:^|[_. -]|access|refresh|auth)(?:token|secret|api_?key|private_?key)$/i;
const BROWSER_SECRET =
  /^(?:logins\.password_value|cookies\.(?:encrypted_)?value|moz_cookies\.value|credit_cards\.card_number_encrypted)$/;
const WEB_ADDRESS = /^https?:\/\/(?!(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$))/;
const ASSET = /\.(?:[cm]?js|css|html?|svg|png|py|lua)$/;

function isDatabase(path: string): boolean {
  using descriptors = new DisposableStack();
  const start = Buffer.alloc(SQLITE_SIGNATURE.length);
  readSync(descriptors.adopt(openSync(systemPath(path), "r"), closeSync), start);
  return isSqlite(start);
}

const textOf = (value: SqlValue | undefined): string =>
  typeof value === "string" ? value : value && typeof value === "object" && "$blob" in value ? value.$blob : "";

const isSecret = (name: string, value: string): boolean =>
  (namesPassword(name) && mayBePassword(value)) || (TOKEN_NAME.test(name) && /^(?=.*\d)\S{16,}$/.test(value));

/**
 * A browser spreads what it has visited all over its profile, from icons to preferences, so that cannot be taken out record
 * by record. Its history stands for all of it.
 */
const isVisit = (table: string, row: Record<string, SqlValue>): boolean =>
  WEB_ADDRESS.test(textOf(row.url)) && (Number(row.visit_count) > 0 || /history/i.test(table));

/** A database stores a column's name apart from its values, so no search of its bytes would join the two. */
function secretInRows(folder: string, path: string): SecretKind | undefined {
  const file = viewFile(folderTree(folder), path);
  if (file.state !== "file" || file.document.format !== "sqlite" || !file.document.view) return secretByPath(path);
  for (const [table, { columns, rows }] of Object.entries(file.document.view.tables)) {
    if (rows.some((row) => isVisit(table, row))) return "visited_pages";
    for (const column of columns) {
      const isBrowsers = BROWSER_SECRET.test(`${table}.${column}`);
      if (isBrowsers && rows.some((row) => textOf(row[column]) !== "")) return "browser_logins";
      const nameIn = column === "value" ? columns.find((each) => /^(key|name)$/.test(each)) : undefined;
      if (!nameIn && !namesPassword(column) && !TOKEN_NAME.test(column)) continue;
      if (rows.some((row) => isSecret(nameIn ? textOf(row[nameIn]) : column, textOf(row[column])))) return "token";
    }
  }
  return undefined;
}

/** The kinds that a search of a shipped file found, and the one that its place or its rows tell. */
export function withStoredSecrets(
  file: Pick<SeedFile, "path" | "size" | "stored_as">,
  found: PrivateDataKind[],
  folder: string,
): PrivateDataKind[] {
  if (file.size <= EMPTY_BYTES || found.some((kind) => !ONLY_TOLD.includes(kind))) return found;
  const stored = file.stored_as ?? file.path;
  const byPlace = ASSET.test(file.path) ? undefined : secretByPath(file.path);
  // A new browser profile has all its stores, empty, so there only content counts.
  const kind = isDatabase(join(folder, stored))
    ? secretInRows(folder, stored)
    : byPlace !== "browser_logins" && byPlace;
  return kind ? [...found, kind].sort() : found;
}

/** The word by which `--allow-private` lets the launch command through. */
export const LAUNCH = "launch";

export function refuseSecretLaunch({ command }: LaunchPlan, allowed: readonly string[]): void {
  const words = command.map((word) =>
    [word]
      .flat()
      .filter((piece) => typeof piece === "string")
      .join(""),
  );
  if (allowed.includes(LAUNCH) || !commandHoldsSecret(words)) return;
  throw refusal(
    "launch_holds_secret",
    "The launch command holds what looks like a token or password, so no bundle was written.",
    `Capture again without it, or let it through with --allow-private ${LAUNCH}.`,
  );
}

/**
 * The files that stop an export. `allowed` holds files or folders: relative to the home, with `~/`, or as the shell spells
 * them in the captured home.
 */
export function secretFiles(
  privateData: readonly PrivateDataWarning[],
  allowed: readonly string[],
  host: Pick<CapturedHost, "home" | "physical_home">,
): PrivateDataWarning[] {
  const places = allowed
    .filter((path) => path !== "")
    .flatMap((path) => [resolve(path), resolve(host.home, path.replace(/^~\//, ""))]);
  const isAllowed = (path: string): boolean =>
    [host.home, host.physical_home].some((home) =>
      places.some((place) => isWithin(join(home, path), place) && isWithin(place, home) && place !== home),
    );
  return privateData
    .map(({ path, kinds }) => ({ path, kinds: kinds.filter((kind) => !ONLY_TOLD.includes(kind)) }))
    .filter(({ path, kinds }) => kinds.length > 0 && !isAllowed(path));
}

export const describeSecretFile = ({ path, kinds }: PrivateDataWarning): string =>
  `~/${path} (${kinds.map((kind) => PRIVATE_DATA[kind]).join(", ")})`;

export function refuseSecrets(
  privateData: readonly PrivateDataWarning[],
  allowed: readonly string[],
  host: CapturedHost,
): void {
  const files = secretFiles(privateData, allowed, host);
  const [first] = files;
  if (!first) return;
  const named = files.map(describeSecretFile);
  throw refusal(
    "seed_holds_secrets",
    `The seed holds what looks like a secret, so no bundle was written: ${named.join(", ")}.`,
    `Take the secret out and capture again, or let each file through, as with --allow-private ${shellQuote(first.path)}.`,
    { files },
  );
}
