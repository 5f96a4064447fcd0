import type { IncomingMessage } from "node:http";

export const CARD_PATH = "/.well-known/agent-card.json";
export const A2A_PATH = "/a2a";
export const LEGACY_VERSION = "0.3";

/** Without its patch number. A caller that names none predates 1.0. */
export function versionAskedBy({ headers }: IncomingMessage): string {
  return String(headers["a2a-version"] || LEGACY_VERSION).replace(/^(\d+\.\d+)\.\d+$/, "$1");
}

const MODES = ["text/plain", "application/json"];
const BEARER = { scheme: "bearer", description: "An agent's key or a person's token, issued by this Remit." };

const SKILLS = [
  {
    id: "open-intent",
    name: "Open an intent",
    description:
      'Turns a request into an intent, which a person approves if it is risky. Text parts are the request. A data part may give "workspace", "agentId" and "roles". With roles, an architect, an engineer and a verifier do the work.',
    tags: ["intent", "approval", "roles"],
    examples: ["Fix the failing unit tests, but don't touch migrations/"],
  },
  {
    id: "run-plan",
    name: "Run a plan",
    description:
      'Judges, runs, checks and seals the "plan" in a data part: {"steps": [{"id", "needs", "owns", "actions", "check", "undo"}]}. The plan and its signed seal are the task\'s artifacts.',
    tags: ["plan", "verification", "seal"],
  },
];

/** As it goes over the wire. It is public, so it says nothing of this installation but its address. */
export function agentCard(publicUrl: string, version: string): object {
  const url = publicUrl + A2A_PATH;
  const card = {
    name: "Remit",
    description:
      "Keeps AI agents within what they were asked to do: work is planned, approved, run and verified.",
    version: "1.0.0",
    supportedInterfaces: ["1.0", LEGACY_VERSION].map((protocolVersion) => ({
      url,
      protocolBinding: "JSONRPC",
      protocolVersion,
    })),
    capabilities: { streaming: false, pushNotifications: false },
    securitySchemes: { bearer: { httpAuthSecurityScheme: BEARER } },
    securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills: SKILLS,
  };
  if (version !== LEGACY_VERSION) return card;
  return {
    ...card,
    url,
    protocolVersion: "0.3.0",
    preferredTransport: "JSONRPC",
    securitySchemes: { bearer: { type: "http", ...BEARER } },
    security: [{ bearer: [] }],
  };
}
