import { LATE_SAVE_SECONDS, readsLateSaves } from "../bundle/late-saves";
import type { Plan } from "../bundle/plan-schema";
import { servedPaths } from "../bundle/served-home";
import { below, guardedNames } from "../checks/guarded-files";
import { boundTo, filesMatching } from "../checks/kinds/any-file";
import { type Check, type FileCheck, isGroup, type Task, treePathOf } from "../checks/task/schema";
import { DATABASE_LOG_SUFFIXES } from "../checks/view-source";
import { expectationOf } from "../checks/wording";
import { failure } from "../core/errors";
import type { FileReading, FileTree } from "../host/file-tree";
import { DCONF_PATH } from "../state/dconf-database";
import { dumpDconf } from "../views/formats/dconf";
import { bundlePython } from "./python-bundle";
import { computerHomeEncoding } from "./seed/seed-content";

export interface VerifierInput {
  task: Task;
  /** The `<name>` in agentenv's route `/svc/<name>`. */
  environmentName: string;
  seed: FileTree;
  /** Says what is served, and has the seed's dconf keys. Without it the whole home counts, and `seed` has the keys. */
  plan?: Pick<Plan, "owned_paths" | "seed">;
}

/** The fields of rea_trees.Reading, with `content` deflated and in base64. */
interface EmbeddedReading {
  state: string;
  content?: string;
  reason?: string;
  /** Set when the content spells the computer's home, in this encoding. */
  home_encoding?: string | undefined;
}

const packed = (content: Uint8Array | string): string => Bun.deflateSync(Buffer.from(content)).toBase64();

/** The checks that can come to read the seed, with each `any_file` spelled out for the seed's own files. */
function checksOnSeed(checks: readonly Check[], seed: FileTree): FileCheck[] {
  return checks.flatMap((check) => {
    if (!isGroup(check)) return [check];
    const bound =
      check.kind === "any_file"
        ? filesMatching(check.file, seed).paths.flatMap((path) => boundTo(check.checks, check.file, path))
        : [];
    return checksOnSeed([...check.checks, ...bound], seed);
  });
}

/** The paths of the seed that the task's `unchanged` checks can read. */
function guardedPaths(task: Task, seed: FileTree): string[] {
  const paths = checksOnSeed(task.checks, seed).flatMap((check) => {
    if (check.kind !== "unchanged") return [];
    const path = treePathOf(check.from ?? check.file);
    const { paths, incomplete } = seed.list(path);
    if (incomplete) throw failure("seed_unreadable", `The seed cannot be listed: ${incomplete}`, "Export again.");
    return [path, ...guardedNames(check, path, paths).map((name) => below(path, name))];
  });
  return [...new Set(paths.flatMap((path) => ["", ...DATABASE_LOG_SUFFIXES].map((suffix) => path + suffix)))].sort();
}

function embeddedReading(reading: FileReading): EmbeddedReading {
  if (reading.state === "file")
    return { state: "file", content: packed(reading.bytes), home_encoding: computerHomeEncoding(reading.bytes) };
  if (reading.state === "unknown") return reading;
  return { state: reading.state === "not_file" ? reading.type : reading.state };
}

function embeddedSeed({ task, seed, plan }: VerifierInput): Record<string, EmbeddedReading> {
  const readings = guardedPaths(task, seed).map((path): [string, EmbeddedReading] => {
    const reading = seed.read(path);
    // As text, because the host that runs the verifier may lack `dconf`.
    const dump =
      path === DCONF_PATH && (plan?.seed.dconf.keyfile || (reading.state === "file" && dumpDconf(reading.bytes)));
    return [
      path,
      dump === false
        ? embeddedReading(reading)
        : { state: "dconf_dump", content: packed(dump), home_encoding: "utf-8" },
    ];
  });
  return Object.fromEntries(readings.filter(([, reading]) => reading.state !== "absent"));
}

function withExpectation(check: Check): object {
  const expected = expectationOf(check);
  return isGroup(check) ? { ...check, expected, checks: check.checks.map(withExpectation) } : { ...check, expected };
}

/** The text of a task's verifier: one Python file that needs only the standard library to grade a folder. */
export function verifierSource(input: VerifierInput): string {
  const task = { name: input.task.name, checks: input.task.checks.map(withExpectation) };
  const { plan } = input;
  const served = plan ? { paths: servedPaths(plan), subtrees: plan.seed.dconf.subtrees } : null;
  const wait_seconds = readsLateSaves(input.task, plan?.owned_paths ?? []) ? LATE_SAVE_SECONDS : 0;
  const VERIFIER_JSON = { task, environment: input.environmentName, wait_seconds, served, seed: embeddedSeed(input) };
  return bundlePython("rea_verifier", {}, { VERIFIER_JSON });
}
