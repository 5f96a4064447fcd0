const CREDENTIAL_WORD =
  /(?:^|[^a-z])(?:secrets?|token|passw(?:or)?d|pass|pgpassword|credentials?|(?:api|access|private|secret)?key|auth|authorization|cookie|signature|sig|jwt|bearer)(?:[^a-z]|$)/;
const NAMES_A_PLACE = /[_-](?:file|path|dir|sock|url|name|id|type|count|limit|length)$/;
const CREDENTIAL_VALUE =
  /gh[pousr]_\w{20}|github_pat_|glpat-|\bsk-[\w-]{20}|AKIA[0-9A-Z]{16}|xox[abp]-|\beyJ[\w-]{16}/;

/** Whether a variable, header or query parameter is named like a credential. */
export function namesCredential(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
  return CREDENTIAL_WORD.test(words) && !NAMES_A_PLACE.test(words);
}

/** Whether the text holds a key in one of the well-known formats. */
export function holdsCredential(text: string): boolean {
  return CREDENTIAL_VALUE.test(text);
}
