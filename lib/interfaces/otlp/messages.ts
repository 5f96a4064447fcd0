// The parts of OTLP's schema that Remit reads and writes, by field number. Protobuf skips the rest.
import { create, createFileRegistry, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";
import {
  FileDescriptorProtoSchema,
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
  type FieldDescriptorProtoSchema,
} from "@bufbuild/protobuf/wkt";

/** A scalar type, a message's name, or that name in brackets for a list. */
type Field = [number: number, type: Type | string | [string]];

const ATTRIBUTES: [string] = ["KeyValue"];

const MESSAGES = {
  Request: { resourceSpans: [1, ["ResourceSpans"]] },
  ResourceSpans: { resource: [1, "Resource"], scopeSpans: [2, ["ScopeSpans"]] },
  Resource: { attributes: [1, ATTRIBUTES] },
  ScopeSpans: { scope: [1, "Scope"], spans: [2, ["Span"]] },
  Scope: { name: [1, Type.STRING], version: [2, Type.STRING] },
  Span: {
    traceId: [1, Type.BYTES],
    spanId: [2, Type.BYTES],
    parentSpanId: [4, Type.BYTES],
    name: [5, Type.STRING],
    kind: [6, Type.INT32],
    startTimeUnixNano: [7, Type.FIXED64],
    endTimeUnixNano: [8, Type.FIXED64],
    attributes: [9, ATTRIBUTES],
    events: [11, ["Event"]],
    links: [13, ["Link"]],
    status: [15, "SpanStatus"],
  },
  Event: { timeUnixNano: [1, Type.FIXED64], name: [2, Type.STRING], attributes: [3, ATTRIBUTES] },
  Link: { traceId: [1, Type.BYTES], spanId: [2, Type.BYTES], attributes: [4, ATTRIBUTES] },
  SpanStatus: { message: [2, Type.STRING], code: [3, Type.INT32] },
  KeyValue: { key: [1, Type.STRING], value: [2, "AnyValue"] },
  AnyValue: {
    stringValue: [1, Type.STRING],
    boolValue: [2, Type.BOOL],
    intValue: [3, Type.INT64],
    doubleValue: [4, Type.DOUBLE],
    arrayValue: [5, "ArrayValue"],
    kvlistValue: [6, "KeyValueList"],
    bytesValue: [7, Type.BYTES],
  },
  ArrayValue: { values: [1, ["AnyValue"]] },
  KeyValueList: { values: [1, ATTRIBUTES] },
  Response: { partialSuccess: [1, "PartialSuccess"] },
  PartialSuccess: { rejectedSpans: [1, Type.INT64], errorMessage: [2, Type.STRING] },
  /** `google.rpc.Status`. */
  Status: { code: [1, Type.INT32], message: [2, Type.STRING] },
} satisfies Record<string, Record<string, Field>>;

export type MessageName = keyof typeof MESSAGES;

function fieldOf([name, [number, type]]: [string, Field]): MessageInitShape<
  typeof FieldDescriptorProtoSchema
> {
  const field = {
    name,
    jsonName: name,
    number,
    label: Array.isArray(type) ? Label.REPEATED : Label.OPTIONAL,
  };
  return typeof type === "number"
    ? { ...field, type }
    : { ...field, type: Type.MESSAGE, typeName: `.${String(type)}` };
}

/** As proto2, whose fields have presence: an attribute that is 0 or false must not read as absent. */
const registry = createFileRegistry(
  create(FileDescriptorProtoSchema, {
    name: "otlp.proto",
    syntax: "proto2",
    messageType: Object.entries<Record<string, Field>>(MESSAGES).map(([name, fields]) => ({
      name,
      field: Object.entries(fields).map(fieldOf),
    })),
  }),
  () => undefined,
);

export const schemaOf = (name: MessageName): DescMessage => registry.getMessage(name) as DescMessage;
