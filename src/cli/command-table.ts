import type { CommandEntry } from "./command-entry";

// biome-ignore format: one command per line
export const COMMANDS: readonly CommandEntry[] = [
  { name: "record", summary: "Do a task once in a window, and get a proven bundle", load: () => import("./commands/record") },
  { name: "build", summary: "Go from a recipe to a proven bundle", load: () => import("./commands/build") },
  { name: "capture-desktop-application", alias: "capture", summary: "Watch an application in use and write a capture folder", load: () => import("./commands/capture") },
  { name: "inspect-desktop-application-state", alias: "state", summary: "Show the roles, versions and changes of the files in a capture", load: () => import("./commands/state") },
  { name: "describe-desktop-application-task", alias: "draft", summary: "Draft a task and its grader from a capture", load: () => import("./commands/draft") },
  { name: "export-desktop-application", alias: "export", summary: "Write a capture as a bundle that an agent can be run in", load: () => import("./commands/export") },
  { name: "witness", summary: "Prove a bundle's task live", load: () => import("./commands/witness") },
  { name: "run", summary: "Boot a bundle in a private desktop, run a command against it, and grade", load: () => import("./commands/run") },
  { name: "eval", summary: "Run an agent over bundles, and report how it did", load: () => import("./commands/eval") },
  { name: "check", summary: "Grade a home folder against a task", load: () => import("./commands/check") },
  { name: "report", summary: "Write one HTML page about a capture, a witness or a build", load: () => import("./commands/report") },
  { name: "view", summary: "Show the typed view of a file", load: () => import("./commands/view") },
  { name: "diff", summary: "Show the typed changes between two files or folders", load: () => import("./commands/diff") },
  { name: "computer", summary: "Read and control desktop applications, one operation at a time", load: () => import("./commands/computer") },
  { name: "provider", summary: "Serve the driver's operations as JSON lines", load: () => import("./commands/provider") },
  { name: "mcp", summary: "Serve the driver's operations as MCP tools", load: () => import("./commands/mcp") },
  { name: "doctor", summary: "Say what works on this machine, and how to mend the rest", load: () => import("./commands/doctor") },
  { name: "completions", summary: "Print the completion script for bash, zsh or fish", load: () => import("./commands/completions") },
  { name: "hold-clipboard", load: () => import("./commands/hold-clipboard") },
  { name: "__complete", load: async () => ({ command: (await import("./commands/complete")).completing(COMMANDS) }) },
  { name: "container", load: () => import("./commands/container") },
];
