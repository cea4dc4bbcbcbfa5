/** What an agent is given over MCP: the driver's operations on applications, or only the screen. */
export const TOOL_SETS = ["driver", "screen"] as const;
export type ToolSet = (typeof TOOL_SETS)[number];
