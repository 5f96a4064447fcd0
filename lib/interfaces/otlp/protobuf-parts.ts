import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { REPLAY_LIMITS } from "../../engine/replay/limits";

/** Ask before decoding: two bytes make a message, which takes hundreds in memory. Throws on damage. */
export function hasTooManyFields(schema: DescMessage, bytes: Uint8Array): boolean {
  const reader = new BinaryReader(bytes);
  const open = [{ schema, end: bytes.length }];
  for (let fields = 0; fields <= REPLAY_LIMITS.traceParts; fields++) {
    let within = open.at(-1);
    for (; within && reader.pos >= within.end; within = open.at(-1)) open.pop();
    if (!within) return false;
    const [number, wireType] = reader.tag();
    const inner = within.schema.fields.find((field) => field.number === number)?.message;
    if (!inner) reader.skip(wireType, number);
    else if (wireType !== WireType.LengthDelimited) throw new Error("A message has another wire type");
    else open.push({ schema: inner, end: reader.uint32() + reader.pos });
  }
  return true;
}
