import { request as plainRequest, type IncomingMessage, type RequestOptions } from "node:http";
import { codeOf, CommandError } from "../../../platform/errors";
import type { ClientName } from "../clients";
import { readSavedConnection, type Connection } from "../saved-connection";

const DEFAULT_URL = "http://127.0.0.1:7340";

/** A request that got no good answer. The message says what to do about it. */
export class ServerFault extends Error {
  constructor(
    message: string,
    /** Absent when no answer came. */
    readonly status?: number,
  ) {
    super(message);
  }

  get mayPass(): boolean {
    return this.status === undefined || this.status >= 500;
  }
}

function originOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol === "http:" || parsed?.protocol === "https:") return parsed.origin;
  throw new CommandError("REMIT_URL must be an http or https URL.", 2);
}

/** The variables override what was saved, but a saved key goes to no other server than its own. */
export function findConnection(client: ClientName, env: NodeJS.ProcessEnv): Connection {
  const [givenUrl, givenKey] = [env.REMIT_URL?.trim(), env.REMIT_KEY?.trim()];
  const saved = givenUrl && givenKey ? undefined : readSavedConnection(client);
  const url = originOf(givenUrl || (saved?.url ?? DEFAULT_URL));
  const key = givenKey || (saved && originOf(saved.url) === url ? saved.key : undefined);
  if (!key)
    throw new CommandError(
      `There is no key for ${url}. Run \`remit connect ${client}\`, or set REMIT_KEY.`,
      2,
    );
  if (!/^[\x21-\x7e]+$/.test(key))
    throw new CommandError("REMIT_KEY holds a space or a character that no key has.", 2);
  return { url, key };
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/** Posts to the API with `node:http`: `fetch` takes longer to load than all the rest of a hook. */
export class ServerLink {
  constructor(
    private readonly client: ClientName,
    private readonly connection: Connection,
  ) {}

  get url(): string {
    return this.connection.url;
  }

  async post(
    path: string,
    body: string,
    seconds: number,
    headers: object = {},
  ): Promise<Record<string, unknown>> {
    const { status, text } = await this.send(path, body, seconds, headers);
    const answer = parseObject(text);
    if (status === 200 && answer) return answer;
    throw new ServerFault(this.explain(status, answer), status);
  }

  private explain(status: number, problem: Record<string, unknown> | undefined): string {
    const reconnect = `\`remit connect ${this.client}\``;
    if (typeof problem?.detail !== "string") {
      return `${this.url} answered ${status}, and not as Remit would. Run \`remit doctor\`.`;
    }
    if (status === 401) return `${this.url} refused the key. Run ${reconnect} again, or correct REMIT_KEY.`;
    if (problem.code === "forbidden") {
      return `The hook was given a person's token, and needs an agent's key. Unset REMIT_KEY, or run ${reconnect}.`;
    }
    if (problem.code === "workspace_outside_roots") {
      return `${problem.detail} Add the folder with \`remit connect ${this.client} --root FOLDER\`.`;
    }
    return problem.detail;
  }

  private async send(
    path: string,
    body: string,
    seconds: number,
    more: object,
  ): Promise<{ status: number; text: string }> {
    const { url, key } = this.connection;
    const request = url.startsWith("https:") ? (await import("node:https")).request : plainRequest;
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json", ...more };
    const options: RequestOptions = { method: "POST", headers, agent: false };
    return new Promise((resolve, reject) => {
      const fail = (cause: string): void => {
        clearTimeout(timer);
        outgoing.destroy();
        reject(
          new ServerFault(
            `The server at ${url} cannot be reached (${cause}). Start it with \`remit serve\`, or run \`remit doctor\`.`,
          ),
        );
      };
      const onError = (error: Error): void => fail(codeOf(error) ?? "the connection failed");
      const outgoing = request(`${url}/api/v1${path}`, options, (incoming: IncomingMessage) => {
        const chunks: Buffer[] = [];
        incoming.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", onError);
        incoming.on("end", () => {
          clearTimeout(timer);
          resolve({ status: incoming.statusCode ?? 0, text: Buffer.concat(chunks).toString() });
        });
      });
      const timer = setTimeout(() => fail(`no answer in ${Math.round(seconds)} s`), seconds * 1000);
      outgoing.on("error", onError).end(body);
    });
  }
}
