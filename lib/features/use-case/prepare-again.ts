import { RemitError } from "../../platform/errors";

/** Each further attempt means that another commit has succeeded. */
export const PREPARE_ATTEMPTS = 20;

/** From a `commit` that another has overtaken. Its `prepare` runs again, where slow work holds up no other commit. */
export class PrepareAgain extends RemitError {
  constructor() {
    super("wrong_state", "Other changes kept coming first. Try again.");
  }
}
