import type * as Peers from "../../platform/a2a/peer";
import type { Bounds } from "../../platform/sending/bounded-fetch";
import type { Services } from "../services";
import { ENDPOINT_LIMITS } from "./limits";

/** A server with no A2A agent never loads the SDK. */
export const loadPeers = (): Promise<typeof Peers> => import("../../platform/a2a/peer");

export function peerBounds({ stopping }: Services): Bounds {
  return { seconds: ENDPOINT_LIMITS.peerSeconds, bytes: ENDPOINT_LIMITS.peerAnswerBytes, signal: stopping };
}
