import { z } from "zod";
import { holdersOf } from "../../engine/access/permissions";
import { eventViewSchema } from "../../features/audit/event-view";
import { USE_CASES } from "../../features/use-cases";
import { VERSION } from "../../platform/package-root";
import { PROBLEM_TYPE, problemSchema } from "../http/problem";
import { OPEN_ROUTES, type OpenRoute } from "./open-routes";
import { ROUTES, STREAM_PATH, type Route } from "./routes";

type JsonSchema = z.core.JSONSchema.BaseSchema;

const PROBLEM_RESPONSE = { $ref: "#/components/responses/Problem" };

function toJsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const jsonSchema: JsonSchema = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    // Later releases add members to answers, and clients must be ready for them.
    override: ({ jsonSchema: part }) => {
      if (io === "output" && part.additionalProperties === false) delete part.additionalProperties;
    },
  });
  delete jsonSchema.$schema;
  return jsonSchema;
}

function withoutMembers(schema: JsonSchema, names: string[]): JsonSchema {
  const within = (parts: JsonSchema[] | undefined): JsonSchema[] | undefined =>
    parts?.map((part) => withoutMembers(part, names));
  return {
    ...schema,
    allOf: within(schema.allOf),
    oneOf: within(schema.oneOf),
    properties:
      schema.properties &&
      Object.fromEntries(Object.entries(schema.properties).filter(([name]) => !names.includes(name))),
    required: schema.required?.filter((name) => !names.includes(name)),
  };
}

const parameterNames = (path: string): string[] => [...path.matchAll(/:(\w+)/g)].map(([, name = ""]) => name);
const openApiPath = (path: string): string => path.replace(/:(\w+)/g, "{$1}");
const parameter = (name: string, where: string, schema: unknown = { type: "string" }): object => ({
  name,
  in: where,
  required: where === "path",
  schema,
});

const FILE_CONTENT = { "application/octet-stream": {} };

function describeRoute(route: Route): object {
  const { method, path, useCase, summary, status, takesYaml, takesFile, givesFile } = route;
  const { permission, input, output } = USE_CASES[useCase];
  const inPath = parameterNames(path);
  const rest = withoutMembers(toJsonSchema(input, "input"), inPath);
  const others =
    method === "GET"
      ? Object.entries(rest.properties ?? {}).map(([name, schema]) => parameter(name, "query", schema))
      : [parameter("Idempotency-Key", "header")];
  return {
    operationId: useCase,
    summary,
    description: `Needs \`${permission}\`, held by: ${holdersOf(permission).join(", ")}.`,
    tags: [path.split("/")[1]],
    parameters: [...inPath.map((name) => parameter(name, "path")), ...others],
    requestBody:
      method === "GET"
        ? undefined
        : {
            content: takesFile
              ? FILE_CONTENT
              : {
                  "application/json": { schema: rest },
                  ...(takesYaml && { "application/yaml": { schema: rest } }),
                },
          },
    responses: {
      [status]: {
        description: summary,
        content: givesFile
          ? FILE_CONTENT
          : { "application/json": { schema: toJsonSchema(output, "output") } },
      },
      default: PROBLEM_RESPONSE,
    },
  };
}

function describeOpenRoute({ operationId, summary, status, input, output }: OpenRoute): object {
  const content = (schema: JsonSchema): object => ({ "application/json": { schema } });
  return {
    operationId,
    summary,
    tags: ["sign-ins"],
    security: [],
    requestBody: { content: content(toJsonSchema(input, "input")) },
    responses: {
      [status]: { description: summary, content: content(toJsonSchema(output, "output")) },
      default: PROBLEM_RESPONSE,
    },
  };
}

function describeStream(): object {
  const schema = toJsonSchema(eventViewSchema, "output");
  return {
    operationId: "streamIntentEvents",
    summary: "Follow an intent's timeline as server-sent events",
    tags: ["intents"],
    parameters: [
      parameter("id", "path"),
      parameter("after", "query", { type: "integer" }),
      parameter("Last-Event-ID", "header"),
    ],
    responses: {
      200: {
        description: "Each message's id is its seq, and its data is the event.",
        content: { "text/event-stream": { schema } },
      },
      default: PROBLEM_RESPONSE,
    },
  };
}

/** Generated from the schemas that check each request, so that it cannot drift from them. */
export function openApiDocument(prefix: string): object {
  const paths: Record<string, Record<string, object>> = {
    [openApiPath(STREAM_PATH)]: { get: describeStream() },
  };
  for (const route of ROUTES)
    (paths[openApiPath(route.path)] ??= {})[route.method.toLowerCase()] = describeRoute(route);
  for (const route of OPEN_ROUTES) paths[route.path] = { post: describeOpenRoute(route) };
  const problem = { [PROBLEM_TYPE]: { schema: toJsonSchema(problemSchema, "output") } };
  return {
    openapi: "3.1.0",
    info: { title: "Remit", version: VERSION },
    servers: [{ url: prefix }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer", description: "A person's token or an agent's key." },
      },
      responses: { Problem: { description: "An RFC 9457 problem. Nothing was changed.", content: problem } },
    },
  };
}
