import { z } from "zod";

/** An interface in an agent card, if it is one that Remit speaks. */
export const peerInterfaceSchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  protocolBinding: z
    .string()
    .toUpperCase()
    .pipe(z.enum(["JSONRPC", "HTTP+JSON"])),
  protocolVersion: z.string().regex(/^(?:1\.\d{1,3}|0\.3)(?:\.\d{1,3})?$/),
  tenant: z.string().optional(),
});

/** All that it takes to reach an A2A agent, as its card gave it. */
export const peerAddressSchema = z.object({
  name: z.string(),
  at: peerInterfaceSchema,
  token: z.string().optional(),
  /** Otherwise it is sent only text. */
  takesData: z.boolean(),
});
export type PeerAddress = z.infer<typeof peerAddressSchema>;
