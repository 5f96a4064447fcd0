import { REPLAY_LIMITS } from "./limits";

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = [...'"\\,[{'].map((char) => char.charCodeAt(0));

/** Ask before parsing: tens of megabytes of empty objects would take gigabytes of memory. */
export function hasTooManyParts(json: string): boolean {
  if (json.length <= REPLAY_LIMITS.traceParts) return false;
  let [parts, inText] = [0, false];
  for (let index = 0; index < json.length; index++) {
    const code = json.charCodeAt(index);
    if (code === QUOTE) inText = !inText;
    else if (inText) index += Number(code === BACKSLASH);
    else if ((code === COMMA || code === BRACKET || code === BRACE) && ++parts > REPLAY_LIMITS.traceParts)
      return true;
  }
  return false;
}
