/** What the exported files and `rea container` agree on. */
export const CONTAINER = {
  /** Runs the desktop and the application, and owns the home. */
  applicationUser: "user",
  agentUser: "agent",
  /** Far from the ids of a host's users, who own the log folders that Harbor mounts. */
  agentUid: 61_000,
  rea: "/usr/local/bin/rea",
  /** Only root and the application's user may enter it. */
  privateFolder: "/opt/rea",
  /** Anybody may enter it, and only the application's user may write. */
  publicFolder: "/var/lib/rea",
  /** A bundle without tasks. */
  bundle: "/opt/rea/bundle",
  /** The trial's episode, until the verifier copies it to its logs. */
  episode: "/opt/rea/episode",
  mcpPort: 7831,
  /** Where Harbor puts a task's solution/ folder, for its oracle only. */
  solutionFolder: "/solution",
  /** The solution is this name with the extension that it had. */
  solutionStem: "demonstration",
} as const;

export const MCP_URL = `http://127.0.0.1:${CONTAINER.mcpPort}/mcp`;
