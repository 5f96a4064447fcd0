import { get, post, type Route } from "./route";

export const ENDPOINT_ROUTES: readonly Route[] = [
  post("/agents/:id/endpoint", "setEndpoint", "Have an agent's handoffs go to an A2A agent or a model"),
  get("/agents/:id/endpoint", "getEndpoint", "Read where an agent's handoffs go"),
  post("/agents/:id/endpoint/delete", "removeEndpoint", "Have an agent fetch its handoffs again"),
  post("/intents/:id/cancel", "cancelIntent", "End work that is no longer wanted"),
];
