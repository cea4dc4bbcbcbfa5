import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import type { Application } from "../capture-format/application";
import type { CapturedHost } from "../capture-format/capture";
import type { Limits } from "../capture-format/state";
import { join, resolve } from "../host/path";
import { configFolder, homeFolder, readSettings } from "../host/settings";
import { takeInventory } from "../inventory/inventory";
import { findProgram } from "../inventory/program/program-lookup";
import { type CaptureRequest, limitsOf } from "./request";
import { planScope, type Scope } from "./scope";

/** All that is settled before anything is written. */
export interface CapturePlan {
  request: CaptureRequest;
  application: Application;
  /** Those that somebody else starts with it. */
  others: Application[];
  signingKeys: ReadonlyMap<string, Uint8Array>;
  output: string;
  scope: Scope;
  limits: Limits;
  limitations: string[];
}

export async function planCapture(request: CaptureRequest, signal: AbortSignal): Promise<CapturePlan> {
  const { env, cwd } = request;
  const settings = readSettings(env);
  const home = homeFolder(env);
  const inventoryOf = async (
    named: Pick<CaptureRequest, "desktopEntry" | "executable" | "arguments" | "windowClasses" | "packageFile">,
  ) => {
    const { desktopEntry, executable, packageFile } = named;
    const found = await takeInventory(
      { desktopEntry, executable, arguments: named.arguments, packageFile, env, cwd, home },
      signal,
    );
    const classes = [...found.application.window_classes, ...named.windowClasses.map((name) => name.toLowerCase())];
    return { ...found, application: { ...found.application, window_classes: [...new Set(classes)] } };
  };
  const inventories = await Promise.all([
    inventoryOf(request),
    ...(request.company?.applications ?? []).map(inventoryOf),
  ]);
  const [{ application }] = inventories;
  const all = inventories.map((each) => each.application);
  const { command, working_directory } = application.launch;
  const output = resolve(cwd, request.output);
  const scope = planScope({
    home,
    cwd,
    workingDirectory: working_directory,
    arguments: all.flatMap(({ launch }) => launch.arguments),
    statePaths: request.statePaths,
    stateDirectories: all.flatMap(({ state_directories }) => state_directories),
    dconfDatabase: join(configFolder(findProgram(command, env, working_directory).env), "dconf/user"),
    excludes: [output, ...request.excludes, ...settings.excludes],
    wholeHome: request.wholeHome,
  });
  const limitations = [...inventories.flatMap((each) => each.limitations), ...scope.limitations];
  return {
    request,
    application,
    others: all.slice(1),
    signingKeys: new Map(inventories.flatMap(({ signingKeys }) => [...signingKeys])),
    output,
    scope,
    limits: limitsOf(request.limits, settings.limits),
    limitations,
  };
}

/** Bun's `userInfo` only repeats $USER. */
function accountName(): string {
  const uid = String(process.getuid?.());
  const accounts = existsSync("/etc/passwd") ? readFileSync("/etc/passwd", "utf8").split("\n") : [];
  return accounts.map((line) => line.split(":")).find((fields) => fields[2] === uid)?.[0] ?? uid;
}

export function describeHost({ request, application, scope }: CapturePlan): CapturedHost {
  const { distribution, architecture } = application.system;
  return {
    home: homeFolder(request.env),
    physical_home: scope.home,
    user: request.env.USER || request.env.LOGNAME || accountName(),
    hostname: hostname(),
    distribution: distribution?.id ?? null,
    release: distribution?.version ?? null,
    codename: distribution?.codename ?? null,
    architecture,
  };
}
