import type { Job } from "../../core/progress";
import { enclosing } from "../../record/history";
import {
  BASELINE,
  type CapturedState,
  type Checkpoint,
  DATABASE_LOG_NAME,
  type Limits,
  type Omission,
  type Root,
  type Version,
} from "../../record/state";
import type { Scope } from "../scope";
import { byPath, compare, unlistedIn } from "./compare";
import type { ContentStore } from "./content-store";
import type { CopyRequest } from "./copy";
import { type Entry, entriesOf, typeOf } from "./listing";
import { type Snapshot, walk } from "./walk";
import type { FileWorkers } from "./workers";

export interface RecorderParts {
  scope: Scope;
  limits: Limits;
  workers: FileWorkers;
  store: ContentStore;
  progress: Job["progress"];
}

/** Lower for the files that matter more, which get the content budget first. */
type Rank = (path: string) => number;

type Moment = Pick<Checkpoint, "name" | "at_ms" | "application_running">;

const QUIET_MS = 400;
const COUNT_INTERVAL_MS = 50;

function versionOf(entry: Entry, sha256: string | undefined): Version {
  const type = typeOf(entry);
  if (type !== "file")
    return type === "directory" ? { type, mode: entry.mode & 0o7777 } : { type, target: entry.target };
  return { type, size: entry.size, mode: entry.mode & 0o7777, mtime_ms: entry.mtimeMs, sha256: sha256 ?? null };
}

/** The files' side of a capture. A checkpoint that is cut short leaves no trace in it. */
export class StateRecorder {
  private previous: Snapshot = { roots: new Map(), folders: new Map(), entries: 0 };
  /** The content of each file as `previous` saw it, where that was retained. */
  private readonly retained = new Map<string, string>();
  private readonly rootTypes = new Map<string, Version["type"]>();
  private readonly baseline: Required<CapturedState["baseline"]> = { files: [], non_files: [], other_logs: [] };
  private readonly checkpoints: Checkpoint[] = [];
  private readonly omissions: Omission[] = [];

  constructor(private readonly parts: RecorderParts) {}

  async takeBaseline(rank: Rank): Promise<Checkpoint> {
    const snapshot = await this.walk(BASELINE);
    const contentRoots = new Set(this.parts.scope.contentRoots);
    const wanted: [string, Entry][] = [];
    for (const [key, listing] of [...snapshot.roots, ...snapshot.folders]) {
      const retainedHere = enclosing(key, contentRoots) !== undefined;
      for (const each of entriesOf(listing)) {
        if (retainedHere || typeOf(each[1]) !== "file") wanted.push(each);
        else if (DATABASE_LOG_NAME.test(each[0])) this.baseline.other_logs.push(each[0]);
      }
    }
    const hashes = await this.retain(BASELINE, rank, wanted);
    for (const [path, entry] of wanted) {
      const version = versionOf(entry, hashes.get(path));
      if (version.type === "file") this.baseline.files.push({ path, ...version });
      else this.baseline.non_files.push({ path, ...version });
    }
    this.baseline.files.sort(byPath);
    this.baseline.non_files.sort(byPath);
    this.baseline.other_logs.sort();
    const moment = { name: BASELINE, at_ms: 0, application_running: false };
    return this.commit(moment, snapshot, hashes, { changes: [], unconfirmed_changes: 0 });
  }

  async takeCheckpoint(moment: Moment, rank: Rank): Promise<Checkpoint> {
    const snapshot = await this.walk(moment.name);
    const differences = compare(this.previous, snapshot);
    const confirmed = differences.filter((difference) => difference.confirmed);
    const hashes = await this.retain(
      moment.name,
      rank,
      confirmed.flatMap(({ path, after }): [string, Entry][] => (after ? [[path, after]] : [])),
    );
    const changes = confirmed.map(({ path, kind, before, after }) => ({
      path,
      kind,
      before: before ? versionOf(before, this.retained.get(path)) : null,
      after: after ? versionOf(after, hashes.get(path)) : null,
    }));
    for (const { path } of differences) this.retained.delete(path);
    return this.commit(moment, snapshot, hashes, { changes, unconfirmed_changes: differences.length - changes.length });
  }

  /** Call once the workers are closed. `otherContent` names what else the content folder must keep. */
  finish(otherContent: Iterable<string>): CapturedState {
    const { scope, limits, store } = this.parts;
    const changes = this.checkpoints.flatMap((checkpoint) => checkpoint.changes);
    const typed = <Named extends Omit<Root, "type">>(root: Named) => ({
      ...root,
      type: this.rootTypes.get(root.path) ?? changes.find(({ path }) => path === root.path)?.after?.type ?? null,
    });
    const versions = [...this.baseline.files, ...changes.map(({ after }) => after)];
    const content = versions.flatMap((version) => (version?.type === "file" && version.sha256) || []);
    return {
      roots: scope.roots,
      content_roots: scope.contentRoots,
      whole_home: scope.wholeHome,
      state_directories: scope.stateDirectories.map(typed),
      selected_paths: scope.selected.map(typed),
      dconf_database: typed(scope.dconfDatabase),
      excluded: scope.excluded,
      limits,
      baseline: this.baseline,
      checkpoints: this.checkpoints,
      omissions: this.omissions,
      content: store.keepOnly(new Set([...content, ...otherContent])),
    };
  }

  private walk(checkpoint: string): Promise<Snapshot> {
    const { scope, limits, workers } = this.parts;
    const plan = { stages: scope.stages, excluded: scope.excluded, maxEntries: limits.max_entries };
    const describe = (done: number): string => `Looking at ${done.toLocaleString("en")} files and folders`;
    return walk(plan, workers, this.counter(checkpoint, describe, this.previous.entries || undefined));
  }

  /** Reports how far a step has come, unless it is over in a moment. */
  private counter(checkpoint: string, describe: (done: number) => string, total?: number): (done: number) => void {
    const phase = checkpoint === BASELINE ? BASELINE : "checkpoint";
    let due = performance.now() + QUIET_MS;
    return (done) => {
      if (performance.now() < due) return;
      due = performance.now() + COUNT_INTERVAL_MS;
      this.parts.progress({ phase, message: describe(done), count: { done, total } });
    };
  }

  private async retain(
    checkpoint: string,
    rank: Rank,
    entries: readonly [string, Entry][],
  ): Promise<Map<string, string>> {
    const { store, limits } = this.parts;
    const files: (CopyRequest & { rank: number })[] = entries
      .filter(([, entry]) => typeOf(entry) === "file")
      .map(([path, stamp]) => ({ path, stamp, rank: rank(path) }))
      .sort((left, right) => left.rank - right.rank || byPath(left, right));
    const bytes = files.reduce((sum, { stamp }) => sum + (stamp.size > limits.max_file_bytes ? 0 : stamp.size), 0);
    const total = Math.min(bytes, limits.max_content_bytes) || undefined;
    const describe = (): string => `Retaining ${files.length.toLocaleString("en")} files`;
    const outcomes = await store.retain(files, this.counter(checkpoint, describe, total));
    const hashes = new Map<string, string>();
    for (const { path } of files) {
      const outcome = outcomes.get(path);
      if (outcome && "sha256" in outcome) hashes.set(path, outcome.sha256);
      else if (outcome) this.omissions.push({ checkpoint, path, reason: outcome.omitted, detail: outcome.detail });
    }
    return hashes;
  }

  private commit(
    moment: Moment,
    snapshot: Snapshot,
    hashes: ReadonlyMap<string, string>,
    found: Pick<Checkpoint, "changes" | "unconfirmed_changes">,
  ): Checkpoint {
    this.previous = snapshot;
    for (const [path, sha256] of hashes) this.retained.set(path, sha256);
    for (const listing of snapshot.roots.values()) {
      for (const [path, entry] of entriesOf(listing))
        if (!this.rootTypes.has(path)) this.rootTypes.set(path, typeOf(entry));
    }
    const checkpoint = { ...moment, entries: snapshot.entries, unlisted: unlistedIn(snapshot), ...found };
    this.checkpoints.push(checkpoint);
    return checkpoint;
  }
}
