import type { Authenticator } from "../features/identity/authenticator";
import type { Services } from "../features/services";

/** What every way into Remit is given. */
export interface Entrance {
  services: Services;
  authenticator: Authenticator;
}
