import { lstatSync } from "node:fs";
import { type Application, hasClassOf } from "../../capture-format/application";
import type { CapturedSession, CapturedWindow, OpenFile } from "../../capture-format/session";
import { isWithin } from "../../host/file-tree";
import type { OwnedProcess } from "../../host/owned-process";
import { systemPath } from "../../host/path-bytes";
import { type ProcessStatus, readMappings, readOpenPaths, readStatus } from "../../host/procfs";
import { LoadedCode } from "../../inventory/program/loaded-code";
import type { Scope } from "../scope";
import { ProcessTree } from "./process-tree";
import { QuietSpans } from "./quiet-spans";
import type { WindowList } from "./window-list";
import type { WindowProperties } from "./xprop";

export type Presence = "running" | "gone" | "unknown";

export interface Sample {
  presence: Presence;
  windows: CapturedWindow[];
  /** Why the window list could not be read. */
  trouble?: string;
}

/** The class of the window that a person would call the application: not a splash, a dialog or a passing disguise. */
function mainClass(windows: readonly CapturedWindow[], application: Application): string | null {
  const merits = (window: CapturedWindow): number[] => [
    Number(!window.types.includes("splash")),
    Number(!window.transient && !window.skips_taskbar && !window.types.includes("dialog")),
    Number(window.class === application.desktop_entry?.startup_wm_class),
    window.last_seen_ms - window.first_seen_ms,
    window.last_seen_ms,
  ];
  const better = (left: CapturedWindow, right: CapturedWindow): number =>
    merits(right)
      .map((merit, at) => merit - (merits(left)[at] ?? 0))
      .find(Boolean) ?? 0;
  return windows.filter((window) => window.class).sort(better)[0]?.class ?? null;
}

function isRegularFile(path: string): boolean {
  try {
    return lstatSync(systemPath(path)).isFile();
  } catch {
    return false;
  }
}

/** Everything that the samples have shown of the application: its windows, processes and open files. */
export class Watcher {
  readonly titles = new Set<string>();
  readonly openFiles = new Map<string, OpenFile>();
  readonly loadedCode = new LoadedCode();
  readonly quiet = new QuietSpans();
  private readonly windows = new Map<string, CapturedWindow>();
  private readonly mapped = new Set<string>();
  private readonly processes: ProcessTree;
  private hasWindows: boolean | undefined = false;

  constructor(
    private readonly application: Application,
    private readonly launched: OwnedProcess,
    private readonly windowList: WindowList,
    private readonly scope: Scope,
    private readonly clock: () => number,
    /** In a private desktop, where every window is followed: the applications that were started with this one. */
    private readonly others?: readonly Application[],
  ) {
    this.processes = new ProcessTree(launched);
  }

  async sample(): Promise<Sample> {
    const reading = await this.windowList.read();
    const now = this.clock();
    this.processes.sample(now);
    const windows = reading.state === "read" ? reading.windows.flatMap((window) => this.claim(window, now) ?? []) : [];
    this.hasWindows = reading.state === "read" ? windows.length > 0 : undefined;
    this.sampleOpenFiles(now);
    this.loadedCode.sample(this.processes.pids());
    // Only a window shows that the program which does the work is among the processes.
    this.quiet.sample(windows.some(({ pid }) => pid !== null && this.processes.has(pid)) ? this.processes.pids() : []);
    return { presence: this.presence(), windows, trouble: reading.state === "read" ? undefined : reading.reason };
  }

  /** By the processes as they are now, and the windows of the last sample. */
  presence(): Presence {
    const { launched } = this;
    // The windows of the others do not stand in for an application that failed to start.
    if (launched.exit && launched.exit.code !== 0 && this.others?.length && !this.sawWindow) return "gone";
    if (!launched.exit || this.hasWindows) return "running";
    if (launched.members().some((member) => launched.isMarked(member))) return "running";
    const diedAtLaunch = launched.exit.code !== 0 && !this.sawWindow;
    return this.hasWindows === undefined && !diedAtLaunch ? "unknown" : "gone";
  }

  mappedFiles(): Iterable<string> {
    for (const pid of this.processes.pids())
      for (const { path, shared } of readMappings(pid)) if (shared) this.mapped.add(path);
    return this.mapped;
  }

  get sawWindow(): boolean {
    return this.ownWindows.length > 0;
  }

  /** Without those of the other applications that were started. */
  private get ownWindows(): CapturedWindow[] {
    return [...this.windows.values()].filter(
      (window) => hasClassOf(this.application, window) || !this.others?.some((other) => hasClassOf(other, window)),
    );
  }

  /** The application's processes that are alive now, whoever started them. */
  liveProcesses(): ProcessStatus[] {
    return this.survivors().flatMap(({ pid }) => readStatus(pid) ?? []);
  }

  survivors(): { pid: number; hadWindow: boolean }[] {
    this.processes.sample(this.clock());
    const shown = [...this.windows.values()].filter(({ types }) => !types.includes("splash"));
    const owners = new Set(shown.map(({ pid }) => pid));
    return [...this.processes.pids()].map((pid) => ({ pid, hadWindow: owners.has(pid) }));
  }

  findings(): Pick<CapturedSession, "first_window_ms" | "window_class" | "windows" | "processes" | "open_files"> {
    const windows = [...this.windows.values()];
    return {
      first_window_ms: windows[0]?.first_seen_ms ?? null,
      window_class: mainClass(this.ownWindows, this.application),
      windows,
      processes: this.processes.seen,
      open_files: [...this.openFiles.values()],
    };
  }

  private claim(window: WindowProperties, now: number): CapturedWindow | undefined {
    // A flatpak reports pids of its own namespace, which here would name strangers.
    const pid = this.application.package.kind === "flatpak" ? null : window.pid;
    const byPid = pid !== null && this.processes.has(pid);
    if (!byPid && !this.others && !hasClassOf(this.application, window)) return undefined;
    if (pid !== null) this.processes.follow(pid, now);

    const key = JSON.stringify([window.id, window.instance, window.class]);
    const earlier = this.windows.get(key);
    const record: CapturedWindow = {
      id: window.id,
      instance: window.instance,
      class: window.class,
      pid: window.pid,
      matched_by: earlier?.matched_by ?? (byPid ? "pid" : "class"),
      types: window.types,
      skips_taskbar: window.skipsTaskbar,
      transient: window.transient,
      titles: earlier?.titles ?? [],
      first_seen_ms: earlier?.first_seen_ms ?? now,
      last_seen_ms: now,
    };
    if (window.title !== null && record.titles.at(-1)?.title !== window.title) {
      record.titles.push({ title: window.title, at_ms: now });
      this.titles.add(window.title);
    }
    this.windows.set(key, record);
    return record;
  }

  private sampleOpenFiles(now: number): void {
    const within = (path: string, folders: readonly string[]): boolean =>
      folders.some((folder) => isWithin(path, folder));
    const wanted = (path: string): boolean =>
      this.openFiles.has(path) ||
      (within(path, this.scope.roots) && !within(path, this.scope.excluded) && isRegularFile(path));
    for (const pid of this.processes.pids()) {
      for (const { path, written } of readOpenPaths(pid, wanted)) {
        const earlier = this.openFiles.get(path) ?? { path, written, first_seen_ms: now };
        this.openFiles.set(path, { ...earlier, written: earlier.written || written, last_seen_ms: now });
      }
    }
  }
}
