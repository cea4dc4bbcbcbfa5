import {
  type Application,
  type AptSource,
  applicationSchema,
  type DpkgPackage,
} from "../../src/capture-format/application";
import type { CapturedWindow } from "../../src/capture-format/session";

export const NOBLE_SOURCE: AptSource = {
  uri: "http://mirror.example.com/ubuntu",
  had_credentials: false,
  suite: "noble",
  component: "universe",
  origin: "Ubuntu",
  release: "noble",
  codename: "noble",
  architectures: null,
  supplies: [],
};

export function samplePackage(changes: Partial<DpkgPackage> = {}): DpkgPackage {
  const identity = { kind: "dpkg", name: "notes", version: "1.0", architecture: "amd64" } as const;
  return {
    ...identity,
    sources: [NOBLE_SOURCE],
    library_packages: [],
    providers: [],
    used_packages: [],
    archive_offers: [],
    ...changes,
  };
}

/** An application from the Ubuntu 24.04 archive. */
export function sampleApplication(changes: Partial<Application> = {}): Application {
  return applicationSchema.parse({
    name: "Notes",
    desktop_entry: null,
    launch: { kind: "executable", command: ["notes"], program_index: 0, arguments: [], working_directory: "/home/ann" },
    executable: { path: "/usr/bin/notes", resolved_path: "/usr/bin/notes" },
    package: samplePackage(),
    electron: false,
    names: ["notes"],
    state_directories: [],
    window_classes: ["notes"],
    system: {
      distribution: { id: "ubuntu", name: "Ubuntu", version: "24.04", codename: "noble" },
      architecture: "amd64",
    },
    ...changes,
  });
}

export function sampleWindow(changes: Partial<CapturedWindow> = {}): CapturedWindow {
  return {
    id: "0x1",
    instance: "notes",
    class: "Notes",
    pid: 100,
    matched_by: "pid",
    types: ["normal"],
    skips_taskbar: false,
    transient: false,
    titles: [],
    first_seen_ms: 500,
    last_seen_ms: 20_000,
    ...changes,
  };
}
