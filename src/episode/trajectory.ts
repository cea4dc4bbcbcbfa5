import { VERSION } from "../core/version";
import type { TrailStep } from "../driver/trail/trail";

/** Harbor's Agent Trajectory Interchange Format, which refuses any field that it does not know. */
const ATIF_VERSION = "ATIF-v1.8";

export type Part =
  { type: "text"; text: string } | { type: "image"; source: { media_type: "image/png"; path: string } };

export interface TrajectoryStep {
  step_id: number;
  source: "user" | "agent";
  timestamp: string;
  message: string | Part[];
  tool_calls?: [{ tool_call_id: string; function_name: string; arguments: object }];
  observation?: { results: [{ source_call_id: string; content: Part[] }] };
  /** Where the pointer went, on the picture of the step before. */
  extra?: { points: [number, number][] };
}

export interface Trajectory {
  schema_version: typeof ATIF_VERSION;
  session_id: string;
  agent: { name: string; version: string };
  steps: TrajectoryStep[];
  final_metrics: { total_steps: number };
}

const partsOf = (text: string | undefined, picture: string | undefined): Part[] => [
  ...(text === undefined ? [] : [{ type: "text" as const, text }]),
  ...(picture ? [{ type: "image" as const, source: { media_type: "image/png" as const, path: picture } }] : []),
];

function agentStep({ at, tool, input, answer, points, picture }: TrailStep, index: number): TrajectoryStep {
  const id = `call-${index + 1}`;
  const isObject = typeof input === "object" && input !== null && !Array.isArray(input);
  return {
    step_id: index + 2,
    source: "agent",
    timestamp: at,
    message: "",
    tool_calls: [{ tool_call_id: id, function_name: tool, arguments: isObject ? input : { input } }],
    observation: { results: [{ source_call_id: id, content: partsOf(answer, picture) }] },
    ...(points.length > 0 && { extra: { points } }),
  };
}

/** The prompt with the first screen, and then each call with the screen that followed it. */
export function trajectoryOf(
  episode: { id: string; actor: string; prompt: string; startedAt: string },
  trail: { start?: string | undefined; steps: readonly TrailStep[] },
): Trajectory {
  const { id, actor, prompt, startedAt } = episode;
  const steps: TrajectoryStep[] = [
    { step_id: 1, source: "user", timestamp: startedAt, message: partsOf(prompt, trail.start) },
    ...trail.steps.map(agentStep),
  ];
  return {
    schema_version: ATIF_VERSION,
    session_id: id,
    agent: { name: actor, version: VERSION },
    steps,
    final_metrics: { total_steps: steps.length },
  };
}
