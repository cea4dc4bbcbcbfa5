import type { CaptureResult } from "../capture-format/capture";

/**
 * Whether the capture was made in rea's own desktop, isolated or not. Its home is then a recipe's, which somebody wrote
 * in order to share it.
 */
export function isAuthored({ host, state }: CaptureResult): boolean {
  const isIsolated = host.home === "/home/user" && host.user === "user" && host.hostname === "computer";
  return state.whole_home && (isIsolated || /\/rea-desktop-\w{6}\/home$/.test(host.home));
}
