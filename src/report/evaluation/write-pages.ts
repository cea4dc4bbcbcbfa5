import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { EPISODE_FILE, readEpisode, TRAJECTORY_FILE } from "../../bundle/episode-file";
import type { Evidence } from "../../core/evidence";
import { DEFAULT_SCREEN, type ScreenSize } from "../../core/screen-size";
import type { Trajectory } from "../../episode/trajectory";
import type { EvalResult } from "../../evaluate/summary";
import { basename, join } from "../../host/path";
import { publishPrivateFile } from "../../host/private-files";
import { renderPage } from "../page";
import { episodePage, pictureOf } from "./episode-page";
import { EPISODE_PAGE, summaryPage } from "./summary-page";

function sizeOfPng(path: string): ScreenSize {
  const [header, file] = [Buffer.alloc(24), openSync(path, "r")];
  readSync(file, header);
  closeSync(file);
  return { width: header.readUInt32BE(16), height: header.readUInt32BE(20) };
}

/** An episode's page is beside its pictures, and is written again only after its grade has changed. */
function writeEpisodePage(folder: string): void {
  const changedAt = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // Users may delete trajectories and pictures to save room, and the grade still counts.
  if (changedAt(EPISODE_PAGE) >= changedAt(EPISODE_FILE) || !changedAt(TRAJECTORY_FILE)) return;
  const trajectory: Trajectory = JSON.parse(readFileSync(join(folder, TRAJECTORY_FILE), "utf8"));
  const picture = trajectory.steps
    .values()
    .map(pictureOf)
    .find((path) => path && changedAt(path));
  const size = picture ? sizeOfPng(join(folder, picture)) : DEFAULT_SCREEN;
  const page = episodePage(basename(folder), readEpisode(folder), trajectory, size);
  publishPrivateFile(join(folder, EPISODE_PAGE), renderPage(page));
}

export function writeEvaluationPages(evidence: Evidence<EvalResult>, output: string): void {
  publishPrivateFile(join(output, "report.html"), renderPage(summaryPage(evidence)));
  for (const { attempts } of evidence.normalized_result.tasks) {
    for (const { folder } of attempts) writeEpisodePage(join(output, folder));
  }
}
