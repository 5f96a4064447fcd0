interface Place {
  id: string;
  /** Of the world model, for a rule. */
  version?: string | undefined;
  /** For an action or a step, which are shown on their intent's page. */
  intentId?: string | undefined;
}

const query = (members: Record<string, string>): string => new URLSearchParams(members).toString();

const ADDRESSES = {
  intent: ({ id }) => `/intents/${id}`,
  action: ({ id, intentId }) => `/intents/${intentId}?action=${id}#timeline`,
  step: ({ id, intentId }) => `/intents/${intentId}?step=${id}#timeline`,
  approval: ({ id }) => `/approvals/${id}`,
  plan: ({ id }) => `/plans/${id}`,
  run: ({ id }) => `/runs/${id}`,
  anomaly: ({ id }) => `/anomalies/${id}`,
  rollback: ({ id }) => `/rollbacks/${id}`,
  session: ({ id }) => `/sessions/${id}`,
  agent: ({ id }) => `/agents/${id}`,
  runner: () => "/agents",
  person: ({ id }) => `/people/${id}`,
  team: ({ id }) => `/teams/${id}`,
  workspace: () => "/workspaces",
  mcp: ({ id }) => `/mcp-servers/${id}`,
  upstream: () => "/mcp-servers",
  channel: () => "/notifications",
  rule: ({ id, version }) => `/world-model?${query({ rule: id, ...(version && { version }) })}`,
  change: ({ id }) => `/world-model/changes/${id}`,
  scan: ({ id }) => `/world-model/scans/${id}`,
  version: ({ id }) => `/world-model/history?${query({ version: id })}`,
  snapshot: ({ id }) => `/world-model/history?${query({ version: id })}`,
  runbook: ({ id }) => `/runbooks/${encodeURIComponent(id)}`,
  strategy: ({ id }) => `/strategies/${id}`,
  rollout: ({ id }) => `/rollouts/${id}`,
  pattern: ({ id }) => `/knowledge/${id}`,
  lab: ({ id }) => `/lab/${id}`,
  export: ({ id }) => `/audit/exports/${id}`,
  schedule: () => "/audit/exports#schedules",
  hold: () => "/audit/retention",
  erasure: () => "/audit/retention",
  stream: () => "/audit/proof",
  event: ({ id }) => `/audit?cursor=${Number(id) + 1}`,
  events_of_intent: ({ id }) => `/audit?${query({ intentId: id })}`,
  events_of_rule: ({ id }) => `/audit?${query({ rule: id })}`,
} satisfies Record<string, (place: Place) => string>;

/** Where the panel shows a record. */
export function addressOf(place: Place & { kind: keyof typeof ADDRESSES }): string {
  return ADDRESSES[place.kind](place);
}
