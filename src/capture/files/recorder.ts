import { enclosing } from "../../capture-format/history";
import {
  BASELINE,
  type CapturedState,
  type Change,
  type Checkpoint,
  type Limits,
  type Omission,
  type Root,
  type Version,
} from "../../capture-format/state";
import { collecting } from "../../core/collecting";
import { failure } from "../../core/errors";
import type { Job } from "../../core/progress";
import { SQLITE_LOG } from "../../core/sqlite-files";
import { diskFullUpdate } from "../announcements";
import type { Sightings } from "../relevance";
import type { Scope } from "../scope";
import { byPath, compare, type Difference, unlistedIn } from "./compare";
import type { ContentStore } from "./content-store";
import type { CopyRequest, Retention } from "./copy";
import { type Entry, entriesOf, typeOf } from "./listing";
import type { SecretGuard } from "./secret-guard";
import { SilentWrites } from "./silent-writes";
import { type Snapshot, walk } from "./walk";
import type { FileWorkers } from "./workers";

export interface RecorderParts {
  scope: Scope;
  limits: Limits;
  workers: FileWorkers;
  store: ContentStore;
  /** Without one, secrets are retained like any other file. */
  secrets?: SecretGuard;
  /** Sets aside room for this much more of the record, before content takes it. False when the disk has none. */
  reserve(bytes: number): boolean;
  progress: Job["progress"];
}

/** Lower for the files that matter more, which get the content budget first. */
type Rank = (path: string) => number;

/** A file to retain, and the recorded version that is to name its content. */
interface Wanted extends CopyRequest {
  rank: number;
  version: { sha256: string | null };
}

type Moment = Pick<Checkpoint, "name" | "at_ms" | "application_running">;

/** More than the record spends beside the path: on a change or a file with its omission, and on any other entry. */
const RECORD_BYTES = { change: 400, file: 240, other: 80 };

function recordBytes(entries: readonly { path: string; target?: string }[], each: number): number {
  return entries.reduce((sum, { path, target = "" }) => sum + each + 2 * Buffer.byteLength(path + target), 0);
}

const QUIET_MS = 400;
const COUNT_INTERVAL_MS = 50;

function versionOf(entry: Entry, sha256?: string): Version {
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

  private readonly silentWrites: SilentWrites;

  constructor(private readonly parts: RecorderParts) {
    this.silentWrites = new SilentWrites(parts.workers);
  }

  async takeBaseline(rank: Rank): Promise<Checkpoint> {
    const snapshot = await this.walk(BASELINE);
    const contentRoots = new Set(this.parts.scope.contentRoots);
    const wanted: Wanted[] = [];
    for (const [key, listing] of [...snapshot.roots, ...snapshot.folders]) {
      const retainedHere = enclosing(key, contentRoots) !== undefined;
      for (const [path, stamp] of entriesOf(listing)) {
        if (!retainedHere && typeOf(stamp) === "file") {
          if (SQLITE_LOG.test(path)) this.baseline.other_logs.push(path);
          continue;
        }
        const version = { path, ...versionOf(stamp) };
        if (version.type === "symlink") this.parts.secrets?.noteLink(path);
        if (version.type !== "file") this.baseline.non_files.push(version);
        else {
          this.baseline.files.push(version);
          wanted.push({ path, stamp, rank: rank(path), version });
        }
      }
    }
    const { files, non_files } = this.baseline;
    if (!this.parts.reserve(recordBytes(files, RECORD_BYTES.file) + recordBytes(non_files, RECORD_BYTES.other)))
      throw failure(
        "disk_full",
        "The disk has no room for the capture's record.",
        "Free some space, or write to another disk.",
      );
    await this.retain(BASELINE, wanted);
    this.baseline.files.sort(byPath);
    this.baseline.non_files.sort(byPath);
    this.baseline.other_logs.sort();
    const moment = { name: BASELINE, at_ms: 0, application_running: false };
    return this.commit(moment, snapshot, wanted, { changes: [], unconfirmed_changes: 0 });
  }

  async takeCheckpoint(moment: Moment, rank: Rank, sightings?: Sightings): Promise<Checkpoint> {
    const snapshot = await this.walk(moment.name);
    const changes: Change[] = [];
    const unconfirmed: string[] = [];
    const wanted: Wanted[] = [];
    const note = ({ path, kind, before, after }: Difference): void => {
      const version = after ? versionOf(after) : null;
      changes.push({ path, kind, before: before ? versionOf(before, this.retained.get(path)) : null, after: version });
      if (after && version?.type === "file") wanted.push({ path, stamp: after, rank: rank(path), version });
    };
    const looksUnchanged = this.silentWrites.candidates(sightings?.mappedFiles() ?? []);
    for (const difference of collecting(compare(this.previous, snapshot))) {
      looksUnchanged.delete(difference.path);
      if (difference.confirmed) note(difference);
      else unconfirmed.push(difference.path);
    }
    for (const silent of await this.silentWrites.find(snapshot, looksUnchanged, this.retained)) note(silent);
    this.parts.reserve(recordBytes(changes, RECORD_BYTES.change));
    await this.retain(moment.name, wanted, sightings);
    for (const { path } of changes.sort(byPath)) this.retained.delete(path);
    for (const path of unconfirmed) this.retained.delete(path);
    return this.commit(moment, snapshot, wanted, { changes, unconfirmed_changes: unconfirmed.length });
  }

  /** Gives up the last checkpoint, whose record has no room, and names it. The baseline stays. Only `finish` may follow. */
  dropLastCheckpoint(): string | undefined {
    const name = this.checkpoints.length > 1 ? this.checkpoints.pop()?.name : undefined;
    while (name !== undefined && this.omissions.at(-1)?.checkpoint === name) this.omissions.pop();
    return name;
  }

  /** Call once the workers are closed. `otherContent` names what else the content folder must keep. */
  finish(otherContent: Iterable<string>): CapturedState {
    const { scope, limits, store } = this.parts;
    const changes = this.checkpoints.flatMap((checkpoint) => checkpoint.changes);
    const typed = <Named extends Omit<Root, "type">>(root: Named) => ({
      ...root,
      type: this.rootTypes.get(root.path) ?? changes.find(({ path }) => path === root.path)?.after?.type ?? null,
    });
    const content = new Set(otherContent);
    for (const { sha256 } of this.baseline.files) if (sha256) content.add(sha256);
    for (const { after } of changes) if (after?.type === "file" && after.sha256) content.add(after.sha256);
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
      content: store.keepOnly(content),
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

  /** Gives each version its SHA-256, or records why it has none. */
  private async retain(checkpoint: string, files: Wanted[], sightings?: Sightings): Promise<void> {
    const { store, limits, secrets } = this.parts;
    files.sort((left, right) => left.rank - right.rank || byPath(left, right));
    const bytes = files.reduce((sum, { stamp }) => sum + (stamp.size > limits.max_file_bytes ? 0 : stamp.size), 0);
    const total = Math.min(bytes, limits.max_content_bytes) || undefined;
    const describe = (): string => `Retaining ${files.length.toLocaleString("en")} files`;
    const omitted = new Map<Wanted, Omission>();
    const note = (file: Wanted, outcome: Retention): void => {
      if ("sha256" in outcome) file.version.sha256 = outcome.sha256;
      else omitted.set(file, { checkpoint, path: file.path, reason: outcome.omitted, detail: outcome.detail });
    };
    const allowed: Wanted[] = [];
    for (const file of collecting(files)) {
      const guarding = secrets?.guard(file.path, sightings) ?? {};
      if ("withheld" in guarding) note(file, { omitted: "secret", detail: guarding.withheld });
      else allowed.push(Object.assign(file, guarding));
    }
    await store.retain(allowed, note, this.counter(checkpoint, describe, total));
    const withoutRoom: string[] = [];
    for (const file of files) {
      const omission = omitted.get(file);
      if (omission) this.omissions.push(omission);
      if (omission?.reason === "disk_full") withoutRoom.push(file.path);
    }
    if (withoutRoom.length > 0) this.parts.progress(diskFullUpdate(withoutRoom, this.parts.scope.home));
  }

  private commit(
    moment: Moment,
    snapshot: Snapshot,
    files: readonly Wanted[],
    found: Pick<Checkpoint, "changes" | "unconfirmed_changes">,
  ): Checkpoint {
    this.previous = snapshot;
    for (const { path, version } of files) if (version.sha256) this.retained.set(path, version.sha256);
    this.silentWrites.suspect(files.filter(({ version }) => version.sha256));
    for (const listing of snapshot.roots.values()) {
      for (const [path, entry] of entriesOf(listing))
        if (!this.rootTypes.has(path)) this.rootTypes.set(path, typeOf(entry));
    }
    const checkpoint = { ...moment, entries: snapshot.entries, unlisted: unlistedIn(snapshot), ...found };
    this.checkpoints.push(checkpoint);
    return checkpoint;
  }
}
