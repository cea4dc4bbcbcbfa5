import { saveWaitMs, USUAL_SAVE_MS } from "../bundle/late-saves";
import type { Plan } from "../bundle/plan-schema";
import { servedBy } from "../bundle/served-home";
import type { SeedEntry, VerifierRequest } from "../bundle/verifier-request";
import { below, guardedNames } from "../checks/guarded-files";
import { boundTo, filesMatching } from "../checks/kinds/any-file";
import { type Check, type FileCheck, isGroup, treePathOf } from "../checks/task/check-schema";
import type { Task } from "../checks/task/schema";
import { failure } from "../core/errors";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { VERSION } from "../core/version";
import template from "../guest/verify.py" with { type: "text" };
import type { FileTree } from "../host/file-tree";
import { DCONF_PATH } from "../state/dconf-database";
import { dumpDconf } from "../views/formats/dconf";
import { withJson } from "./python-template";
import { computerHomeEncoding } from "./seed/seed-content";

export interface VerifierInput {
  task: Task;
  /** The `<name>` in agentenv's route `/svc/<name>`. */
  environmentName: string;
  seed: FileTree;
  /** Says what is served, and has the seed's dconf keys. Without it the whole home counts, and `seed` has the keys. */
  plan?: Pick<Plan, "owned_paths" | "seed">;
}

const deflated = (content: Uint8Array | string): string => Bun.deflateSync(Buffer.from(content)).toBase64();

/** The checks that can come to read the seed, with each `any_file` spelled out for the seed's own files. */
function checksOnSeed(checks: readonly Check[], seed: FileTree): FileCheck[] {
  return checks.flatMap((check) => {
    if (!isGroup(check)) return check.source ? [] : [check];
    const bound =
      check.kind === "any_file"
        ? filesMatching(check.file, seed).paths.flatMap((path) => boundTo(check.checks, check.file, path))
        : [];
    return checksOnSeed([...check.checks, ...bound], seed);
  });
}

/** The paths of the seed that the task's `unchanged` and `matches` checks can read. */
function guardedPaths(task: Task, seed: FileTree): string[] {
  const paths = checksOnSeed(task.checks, seed).flatMap((check) => {
    if (check.kind !== "unchanged" && check.kind !== "matches") return [];
    const path = treePathOf(check.from ?? check.file);
    if (check.kind === "matches") return [path];
    const { paths, incomplete } = seed.list(path);
    if (incomplete) throw failure("seed_unreadable", `The seed cannot be listed: ${incomplete}`, "Export again.");
    return [path, ...guardedNames(check, path, paths).map((name) => below(path, name))];
  });
  return [...new Set(paths.flatMap((path) => ["", ...SQLITE_LOG_SUFFIXES].map((suffix) => path + suffix)))].sort();
}

function embeddedSeed({ task, seed, plan }: VerifierInput): VerifierRequest["seed"] {
  return guardedPaths(task, seed).flatMap((path): [string, SeedEntry][] => {
    const reading = seed.read(path);
    // As text, because the host that runs the verifier may lack `dconf`.
    const keys =
      path === DCONF_PATH && (plan?.seed.dconf.keyfile || (reading.state === "file" && dumpDconf(reading.bytes)));
    if (keys !== false) return [[path, { state: "file", deflated: deflated(keys), home_encoding: "utf-8" }]];
    if (reading.state !== "file") return reading.state === "absent" ? [] : [[path, reading]];
    const home_encoding = computerHomeEncoding(reading.bytes);
    return [[path, { state: "file", deflated: deflated(reading.bytes), home_encoding }]];
  });
}

/** How the paths begin that the checks can read. A database's logs begin with its own path. */
function readPrefixes(checks: readonly Check[]): string[] {
  return checks.flatMap((check) => {
    if (!isGroup(check)) return check.source ? [] : treePathOf(check.file);
    const beforeStar = check.kind === "any_file" ? treePathOf(check.file).split("*", 1) : [];
    return [...beforeStar, ...readPrefixes(check.checks)];
  });
}

/** The text of a task's verify.py. agentenv runs it with no file beside it, so it holds all that `rea check` needs. */
export function verifierSource(input: VerifierInput): string {
  const { task, plan } = input;
  const grading: Omit<VerifierRequest, "state"> = {
    rea_version: VERSION,
    task,
    served: plan ? servedBy(plan) : null,
    seed: embeddedSeed(input),
  };
  // The verifier's two reads, which must agree, stand for the last second of the wait.
  const wait_seconds = Math.max(0, saveWaitMs(task, plan?.owned_paths ?? []) - USUAL_SAVE_MS) / 1000;
  const reading = { wait_seconds, close: task.read_after === "quit", reads: [...new Set(readPrefixes(task.checks))] };
  return withJson(template, { environment: input.environmentName, ...reading, grading });
}
