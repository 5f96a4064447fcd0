const STAMP = /^(?:version|last_updated):[^#\n]*\n*/gm;
const METADATA = /^metadata:.*(?:\n(?:[ #].*)?)*/m;
const METADATA_STAMP = /^ +(?:version|last_updated|total_invariants):[^#\n]*/gm;

/**
 * Equal for a text and the version that it became: it leaves out what the server sets on publishing. It does not
 * parse, since the watcher calls it on the thread that makes decisions.
 */
export function unstamped(yaml: string): string {
  return yaml
    .replace(STAMP, "")
    .replace(METADATA, (block) => block.replace(METADATA_STAMP, ""))
    .trim();
}
