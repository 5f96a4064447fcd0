const READ_VERB =
  /\b(?:get|read|search|find|fetch|describe|show|lookup|inspect|think|sequentialthinking|echo|ping|calculate)\b/;
const WRITE_VERB =
  /\b(?:create|update|delete|remove|write|edit|set|add|put|post|patch|send|drop|insert|upsert|merge|push|run|exec|execute|apply|move|rename|replace|reset|clear|purge|destroy|terminate|truncate|upload|publish|deploy|cancel|close|mark|archive|restart|stop|start|kill|approve|revoke|grant|save|restore|revert|wipe|flush|change|modify|append|enable|disable|toggle|rebuild|reindex)\b/;

/** Nouns as well as verbs, so `restore_snapshot` and `append_to_list` have them too. */
const READ_WORD = /^(?:list|query|view|count|status|diff|logs?|snapshot|screenshot)$/;
/** What may stand before such a word without being the tool's verb: a plural, or a place to look. */
const NO_VERB = /[^s]s$|^(?:take|capture|tail|check|browser|page|screen|git|web|api|db|sql|graphql|cypher)$/;
/** As verbs, they make a record. */
const RECORDS = /^(?:log|snapshot) /;

const OTHER_READS =
  /^(?:browser (?:navigate(?: back)?|console messages|network requests|wait for|resize|hover)|navigate page|\w+ list [\w ]*s|resolve [\w ]*\b(?:id|name|url|symbol))$/;

/** Both are in lower-case words. Where the tool's verb is not known to read, it is taken to change something. */
export function nameOnlyReads(tool: string, server: string): boolean {
  // After a leading `get` or `list`, a word such as `run` or `merge` is a noun, unless a second verb is joined on.
  if (/^(?:get|list|search|describe) /.test(tool) && !/\b(?:and|or|then)\b/.test(tool)) return true;
  if (WRITE_VERB.test(tool)) return false;
  if (READ_VERB.test(tool) || OTHER_READS.test(tool)) return true;
  const serverWords = server.split(" ");
  const words = tool.split(" ").filter((word) => READ_WORD.test(word) || !serverWords.includes(word));
  const verb = words.find((word) => READ_WORD.test(word) || !NO_VERB.test(word));
  return READ_WORD.test(verb ?? "") && !RECORDS.test(words.join(" "));
}
