import { jsonPieces } from "./json";

export const EVIDENCE_SCHEMA_VERSION = 2;

const OPERATIONS = {
  capture_desktop_application: ["rea.desktop-application-capture", "observed", "controlled-replay"],
  inspect_desktop_application_state: ["rea.desktop-application-state", "derived", "analyst-inference"],
  describe_desktop_application_task: ["rea.desktop-application-task-draft", "inferred", "analyst-inference"],
  export_desktop_application: ["rea.desktop-application-export", "derived", "analyst-inference"],
  witness_desktop_application_task: ["rea.desktop-application-task-witness", "observed", "controlled-replay"],
  evaluate_agent: ["rea.agent-evaluation", "observed", "controlled-replay"],
  build_desktop_application_environment: ["rea.desktop-application-build", "derived", "controlled-replay"],
} as const;

export type Operation = keyof typeof OPERATIONS;
export type Isolation = "none" | "process" | "container";

export interface Evidence<Result> {
  schema_version: typeof EVIDENCE_SCHEMA_VERSION;
  evidence_id: string;
  subject: { name: string; local_path?: string };
  provider: { id: "rea-desktop"; name: string; version: "1" };
  operation: Operation;
  predicate_type: string;
  parameters: Record<string, unknown>;
  raw_result: null;
  normalized_result: Result;
  confidence: "observed" | "derived" | "inferred";
  authority: "controlled-replay" | "analyst-inference";
  environment: { id: string; platform: string; architecture: string; isolation: Isolation };
  limitations: string[];
  locations: { kind: string; path: string }[];
  evidence_links: string[];
}

export interface EvidenceParts<Result> {
  subject: Evidence<Result>["subject"];
  parameters: Record<string, unknown>;
  result: Result;
  limitations: readonly string[];
  isolation?: Isolation;
  locations?: Evidence<Result>["locations"];
  links?: readonly string[];
}

/** The id of a record: the SHA-256 of its canonical JSON, without the id itself. */
export function evidenceIdOf(record: object): string {
  const hasher = new Bun.CryptoHasher("sha256");
  for (const piece of jsonPieces({ ...record, evidence_id: undefined }, { canonical: true })) hasher.update(piece);
  return `ev_${hasher.digest("hex")}`;
}

export function createEvidence<Result>(operation: Operation, findings: EvidenceParts<Result>): Evidence<Result> {
  const [predicate_type, confidence, authority] = OPERATIONS[operation];
  const { platform, arch } = process;
  const record: Evidence<Result> = {
    schema_version: EVIDENCE_SCHEMA_VERSION,
    evidence_id: "",
    subject: findings.subject,
    provider: { id: "rea-desktop", name: "rea desktop", version: "1" },
    operation,
    predicate_type,
    parameters: findings.parameters,
    raw_result: null,
    normalized_result: findings.result,
    confidence,
    authority,
    environment: { id: `${platform}-${arch}`, platform, architecture: arch, isolation: findings.isolation ?? "none" },
    limitations: [...new Set(findings.limitations)],
    locations: findings.locations ?? [],
    evidence_links: [...(findings.links ?? [])],
  };
  return { ...record, evidence_id: evidenceIdOf(record) };
}
