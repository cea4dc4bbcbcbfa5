import type { FileTree } from "../host/file-tree";
import type { ApplicationState } from "./application-state";
import type { CheckpointSpan } from "./checkpoint-span";
import { environmentTree } from "./environment-tree";

/** A checkpoint this near the last sight of a window shows the home as it was before the application closed. */
const FRESH_CHECKPOINT_MS = 15_000;
/** An application may write its settings just before it takes its window away. */
const CLOSING_MS = 500;

/**
 * The home at the last moment before the application closed. Where no checkpoint was taken then, the files' own times
 * tell which were already written. Undefined when it was still running at the end checkpoint.
 */
export function homeBeforeQuit(
  state: ApplicationState,
  { seed, end }: CheckpointSpan,
  respell?: (bytes: Uint8Array) => Uint8Array,
): FileTree | undefined {
  const { session, state: captured } = state.capture.result;
  if (captured.checkpoints[end.index]?.application_running || end.index === seed.index) return undefined;
  const previous = captured.checkpoints[end.index - 1];
  const earlier = environmentTree(state, seed.index, end.index - 1, respell);
  const lastSeenMs = session.windows.reduce((latest, window) => Math.max(latest, window.last_seen_ms), 0);
  if (previous?.application_running && lastSeenMs - previous.at_ms <= FRESH_CHECKPOINT_MS) return earlier;

  const later = environmentTree(state, seed.index, end.index, respell);
  const closedAt = Date.parse(session.started_at) + lastSeenMs - CLOSING_MS;
  const wasWrittenOnClosing = (path: string): boolean => {
    const observation = state.history.at(state.homePaths.physicalOf(path), end.index);
    return (
      observation.state === "present" && observation.version.type === "file" && observation.version.mtime_ms >= closedAt
    );
  };
  return {
    read: (path) => (wasWrittenOnClosing(path) ? earlier : later).read(path),
    list: (folder) => ({
      paths: later
        .list(folder)
        .paths.filter((path) => !wasWrittenOnClosing(path) || earlier.read(path).state !== "absent"),
    }),
  };
}
