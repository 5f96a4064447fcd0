const PREPOSITION =
  "to|in|on|from|for|of|with|at|into|onto|about|against|under|via|using|as|by|like|that|over";
export const ADVERB =
  "now|yet|again|too|first|please|afterwards|completely|entirely|globally|anymore|temporarily|permanently|today|off|down|up|out|away|back|locally|directly|either|only|anywhere|pls|plz|thanks|asap";
/** The words before a noun: "the old staging". */
export const MODIFIERS = `(?:(?!(?:${PREPOSITION}) (?!all ))\\S+ |(?<=all |any )of |that ){0,5}`;
/** A noun ends here, so "the audit log" is not "the audit log button". */
export const NOUN_END = `(?=$| (?:(?:${PREPOSITION}|${ADVERB}|and|or)(?: |$)|[,(#\\d-]))`;

/** One of the verbs, acting on one of the nouns. */
export function acts(verbs: string, nouns: string): RegExp {
  return new RegExp(`^(?:${verbs}) ${MODIFIERS}(?:${nouns})${NOUN_END}`);
}

/** One of the verbs, and somewhere after it a preposition and one of the nouns. */
export function actsAt(verbs: string, prepositions: string, nouns: string): RegExp {
  return new RegExp(`^(?:${verbs})(?: .*)? (?:${prepositions}) ${MODIFIERS}(?:${nouns})${NOUN_END}`);
}

/** A command line, given bare or after "run". */
export function command(line: string): RegExp {
  return new RegExp(`^(?:(?:run|execute|use) )?(?:sudo )?(?:${line})(?: |$)`);
}

/** Says that the request is about source code, whatever its nouns. */
export const IN_THE_CODE =
  /\b(?:in|from|to) (?:the |our |this )?(?:(?!production |prod |staging |live )\S+ )?(?:code|scripts?|codebase|readme|docs|documentation|tests?|ui|page|form|list|component|diagram|comments?|schema|fixtures?|mocks?)\b(?! (?:database|db|env))|\S\.(?:[jt]sx?|py|go|rb|rs|java|md|html|ya?ml|toml)\b/;
