import { DOWNLOAD, hasUnknown, knownStretches, likelyValue, UNKNOWN } from "../marks";
import type { Call } from "../shell/call";

/**
 * Records the running of shell source that nobody has seen, and says whether it was such. What a file holds or a
 * program prints, as in `eval "$(ssh-agent)"`, is a script like any other. A variable's value, or text that `sed` or
 * `awk` has built, is not.
 */
export function runsUnseenSource(call: Call, source: string): boolean {
  const text = likelyValue(source).trim();
  if (text.includes(DOWNLOAD) && hasUnknown(text.charAt(0))) call.can("code.download_and_run");
  else if (text.startsWith(UNKNOWN) && knownStretches(text).join("").trim() === "")
    call.unresolved("run commands that are held in a variable or built from other text");
  else return false;
  return true;
}
