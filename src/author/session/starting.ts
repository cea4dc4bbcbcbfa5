import { existsSync, rmSync } from "node:fs";
import { ReaError, refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import type { Service } from "../../core/services";
import { missingPackages, missingPackagesError } from "../../desktop/requirements";
import { join } from "../../host/path";
import { writeDefinition } from "../recipe";
import { forAgent } from "./advice";
import type { AuthoringSession } from "./authoring-session";
import { shortList } from "./brief";
import { checkpointAt, OPENED, snapshotNamed } from "./checkpoints";
import { installedApplication, packagesOf } from "./installed";
import { type HomeEdits, layStartingHome } from "./starting-home";
import { statusOf } from "./status";
import { replaceFolder } from "./workspace";

interface NamedApplication {
  application: string;
  arguments: string[];
  windowClass?: string;
}

export interface StartRequest extends HomeEdits, NamedApplication {
  name: string;
  packages: string[];
  otherApplications?: NamedApplication[];
  services?: Service[];
}

/** Opens a new desktop at the starting home, with an empty log. When that fails or is cancelled, none is open. */
export async function resetDesktop(session: AuthoringSession, job: Job) {
  const recording = await session.openDesktop(job);
  try {
    await recording.snapshot(checkpointAt(session.workspace, OPENED).folder, false, job.signal);
    const { result } = await recording.driver.perform("listApps", {}, job.signal);
    job.signal.throwIfAborted();
    const { title, className } = recording.window;
    return { apps: result?.apps.map(({ name }) => name) ?? null, window: { title, class: className } };
  } catch (error) {
    await session.closeDesktop();
    throw error;
  }
}

/** Begins an environment. One whose application does not start leaves nothing, so its name stays free. */
export async function startApplication(session: AuthoringSession, request: StartRequest, job: Job) {
  const { name } = request;
  const requireFreeName = (): void => {
    if (!(["work", "built", "recipes"] as const).some((area) => existsSync(session.output.folder(area, name)))) return;
    const remedy = "Choose another name, or go on with it through resumeEnvironment.";
    throw refusal("name_taken", `The output folder already holds an environment named ${name}.`, remedy);
  };
  requireFreeName();
  const named = [request, ...(request.otherApplications ?? [])].map((each) => ({
    ...each,
    entry: installedApplication(each.application),
  }));
  const missing = await missingPackages(request.packages);
  if (missing.length > 0) throw missingPackagesError(`The environment ${name}`, missing);
  await session.requireDesktops();
  const owners = await Promise.all(named.map(({ entry }) => packagesOf(entry, job.signal)));
  const packages = [...new Set([...owners.flat(), ...request.packages])];
  const applications = named.map((each) => ({
    desktop_entry: each.entry.id,
    arguments: each.arguments,
    window_class: each.windowClass,
  }));
  const launch = applications.length > 1 ? { applications } : applications[0];

  const folder = session.output.folder("work", name);
  await replaceFolder(folder, (staging) => {
    layStartingHome(join(staging, "home"), undefined, request);
    writeDefinition(staging, { arguments: [], ...launch, packages, services: request.services });
    // Another server may have taken the name meanwhile.
    requireFreeName();
  });
  try {
    await session.hold(name);
    return { environment: name, ...(await resetDesktop(session, job)) };
  } catch (error) {
    // The failure's screenshot is read before its folder goes.
    const told = error instanceof ReaError ? forAgent(error) : error;
    await session.release();
    rmSync(folder, { recursive: true, force: true });
    throw told;
  }
}

export async function resumeEnvironment(session: AuthoringSession, { name }: { name: string }) {
  const known = session.output.environments();
  if (!known.includes(name)) {
    const remedy = known.length > 0 ? `Name one of: ${known.join(", ")}.` : "Begin one with startApplication.";
    throw refusal("environment_not_found", `The output folder holds no environment named ${name}.`, remedy);
  }
  await session.hold(name);
  return statusOf(session);
}

/** Checkpoints and the solutions' recorded ends belong to the old start, and go. The solutions' logs stay. */
export async function setStartingHome(
  session: AuthoringSession,
  request: HomeEdits & { checkpoint?: string; arguments?: string[] },
  job: Job,
) {
  const { workspace } = session;
  const { checkpoint } = request;
  const home = workspace.path("home");
  const folder = checkpoint === undefined ? home : snapshotNamed(workspace, checkpoint).lastHome;
  const base = { folder, madeByApplication: checkpoint !== undefined };
  const leftOut = await replaceFolder(home, (staging) => layStartingHome(staging, base, request));
  const { arguments: words } = request;
  const { applications } = workspace.definition;
  if (words && !applications) workspace.define({ arguments: words });
  if (words && applications)
    workspace.define({
      applications: applications.map((each, at) => (at === 0 ? { ...each, arguments: words } : each)),
    });
  for (const name of ["checkpoints", "endings"]) rmSync(workspace.path(name), { recursive: true, force: true });
  workspace.outdate("draft");
  return { leftOut: shortList(leftOut), solutionsKept: workspace.solutions, ...(await resetDesktop(session, job)) };
}
