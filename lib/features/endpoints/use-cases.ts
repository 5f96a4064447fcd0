import type { Job } from "../use-case/job";
import { deliverHandoff } from "./deliver-handoff";
import { getEndpoint, removeEndpoint, setEndpoint } from "./manage-endpoint";
import { cancelIntent } from "./tasks";

export const ENDPOINT_USE_CASES = { setEndpoint, getEndpoint, removeEndpoint, cancelIntent } as const;

export const ENDPOINT_JOBS: readonly Job[] = [deliverHandoff];
