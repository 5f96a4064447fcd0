import { cancelIntent } from "../intents/finish-intent";
import type { Job } from "../use-case/job";
import { deliverHandoff } from "./deliver-handoff";
import { getEndpoint, removeEndpoint, setEndpoint } from "./manage-endpoint";

export const ENDPOINT_USE_CASES = { setEndpoint, getEndpoint, removeEndpoint, cancelIntent } as const;

export const ENDPOINT_JOBS: readonly Job[] = [deliverHandoff];
