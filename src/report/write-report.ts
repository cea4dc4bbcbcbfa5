import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { BUILD_FILE } from "../build-format/build";
import { WITNESS_FILE } from "../build-format/witness";
import { CAPTURE_FILE, UNFINISHED_MARKER } from "../capture-format/capture";
import { messageOf, ReaError, refusal } from "../core/errors";
import type { Job } from "../core/progress";
import { basename, dirname, join, relative, resolve } from "../host/path";
import { listNames } from "../host/path-bytes";
import { occupantOf, publishPrivateFile } from "../host/private-files";
import { PAGE_OPENING, type Page, renderPage } from "./page";
import { buildPage } from "./pages/build";
import { capturePage } from "./pages/capture";
import { type IndexEntry, indexPage, problemOf } from "./pages/index";
import { witnessPage } from "./pages/witness";
import { ownRecipeOf, readBuild, readWitness } from "./records";

const REPORT_FILE = "report.html";

export interface ReportRequest {
  /** A capture, a witness, a build or a folder of builds; or several builds. */
  folders: readonly string[];
  output?: string | undefined;
  /** For an index: leaves the pages that its builds already have. */
  keepPages?: boolean;
}

export interface WrittenReport {
  format_version: 1;
  kind: Page["kind"];
  verdict: string;
  path: string;
}

const notReportable = (folder: string, cause: string) =>
  refusal(
    "nothing_to_report",
    `${folder} ${cause}.`,
    "Name a folder that `rea capture`, `rea witness --output` or `rea build` wrote.",
  );

/** Takes the record's own file for its folder too. */
function folderNamedBy(given: string): string {
  const path = resolve(given);
  if (given === "" || !existsSync(path)) throw notReportable(given || '""', "does not exist");
  if (statSync(path).isDirectory()) return path;
  if ([CAPTURE_FILE, WITNESS_FILE, BUILD_FILE].includes(basename(path))) return dirname(path);
  throw notReportable(given, "is not a folder");
}

/** Removes the page of a folder whose content is about to change. Another file of that name stays. */
export function removeReport(folder: string): void {
  const path = join(folder, REPORT_FILE);
  if (occupantOf(path)?.isFile() && readFileSync(path, "utf8").startsWith(PAGE_OPENING)) rmSync(path);
}

/** Only an earlier report, or an empty file, is ever replaced. */
async function requireReplaceable(path: string): Promise<void> {
  const occupant = occupantOf(path);
  if (!occupant) return;
  if (occupant.isFile() && ["", PAGE_OPENING].includes(await Bun.file(path).slice(0, PAGE_OPENING.length).text()))
    return;
  const problem = occupant.isSymbolicLink() ? "is a symbolic link" : "exists, and is not a report of rea";
  throw refusal("output_exists", `${path} ${problem}.`, "Name another file with --output.");
}

async function indexEntry(folder: string, index: string, request: ReportRequest, job: Job): Promise<IndexEntry> {
  const record = readBuild(folder);
  const build = record && ownRecipeOf(record);
  if (!build) throw notReportable(folder, "is not the build of one recipe, so it has no place in an index");
  const page = join(folder, REPORT_FILE);
  if (page === index)
    throw refusal("output_exists", `${index} is the page of a build.`, "Name another file with --output.");
  if (!(request.keepPages && existsSync(page))) await writeReport({ folders: [folder] }, job);
  const built = { build, folder, page: relative(dirname(index), page) };
  return { name: basename(folder), outcome: build.outcome, problem: problemOf(build), built };
}

async function indexEntries(
  folders: readonly string[],
  index: string,
  request: ReportRequest,
  job: Job,
): Promise<IndexEntry[]> {
  const entries: IndexEntry[] = [];
  for (const folder of folders) {
    job.progress({ phase: "report", message: "Writing pages", count: { done: entries.length, total: folders.length } });
    try {
      entries.push(await indexEntry(folder, index, request, job));
    } catch (error) {
      // One that was only found, and not named, must not keep the others out of the index.
      if (!(error instanceof ReaError) || request.folders.length > 1) throw error;
      entries.push({ name: basename(folder), outcome: "error", problem: error.message });
    }
  }
  return entries;
}

async function pageOf(folder: string, output: string, request: ReportRequest, job: Job): Promise<Page> {
  const record = readBuild(folder);
  const build = record && ownRecipeOf(record);
  if (build) return buildPage(folder, record, build, job);
  const witness = readWitness(folder);
  if (witness) return witnessPage(folder, witness, job);
  if ([CAPTURE_FILE, UNFINISHED_MARKER].some((name) => existsSync(join(folder, name)))) return capturePage(folder, job);

  // A recipe that the latest build refused is listed as that, whatever an earlier build left in its folder.
  const refused = record?.normalized_result.recipes.filter(({ steps }) => steps.length === 0) ?? [];
  const built = listNames(folder)
    .filter((name) => existsSync(join(folder, name, BUILD_FILE)) && !refused.some((each) => each.name === name))
    .sort()
    .map((name) => join(folder, name));
  if (built.length + refused.length === 0) throw notReportable(folder, "holds no capture, witness or finished build");
  const entries = await indexEntries(built, output, request, job);
  return indexPage(basename(folder), [
    ...entries,
    ...refused.map((each) => ({ name: each.name, outcome: each.outcome, problem: problemOf(each) })),
  ]);
}

/** Writes one page, by default report.html in the folder. The builds of an index also get their own. */
export async function writeReport(request: ReportRequest, job: Job): Promise<WrittenReport> {
  const [folder = ".", ...others] = new Set(request.folders.map(folderNamedBy));
  if (others.length > 0 && request.output === undefined)
    throw refusal("usage", "The index of several folders needs a place.", "Add --output index.html.");
  const path = resolve(request.output ?? join(folder, REPORT_FILE));
  await requireReplaceable(path);
  const page =
    others.length > 0
      ? indexPage(basename(dirname(path)), await indexEntries([folder, ...others], path, request, job))
      : await pageOf(folder, path, request, job);
  const text = renderPage(page);
  try {
    publishPrivateFile(path, text);
  } catch (error) {
    throw refusal(
      "output_invalid",
      `Cannot write ${path}: ${messageOf(error)}`,
      "Name a file that you may write, with --output.",
    );
  }
  return { format_version: 1, kind: page.kind, verdict: page.verdict, path };
}
