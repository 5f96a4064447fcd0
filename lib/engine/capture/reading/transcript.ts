const CUE_LINE = /^(?:WEBVTT\b|NOTE\b|Kind:|Language:|\d+$|[\d:.,]{4,12} ?--> )/;
const TIMESTAMP = /[[(]?\b\d{1,2}:\d{2}(?::\d{2})?(?:[.,]\d{1,3})?(?: ?[AP]M)?[\])]?/g;
const SPEAKER =
  /^(?:- |>> )?(?:\[[^\]]{1,40}\]:?|(?:[Ss]peaker ?\w{1,2}|[A-Z][\w.'-]{0,20}(?: [A-Z\d][\w.'-]{0,20}){0,2}) {0,2}:(?= |$))/;
const NOT_A_SPEAKER = /^(?:do|don't|never|only|no)\b/i;
const ANNOTATION =
  /<\/?[a-z][^<>]{0,60}>|[[(](?:inaudible|laugh\w{0,4}|music|pause|crosstalk|silence|coughs?)[\])]/gi;
const FILLER =
  /(?<![\w'-])(?:u+[hm]{1,4}|erm?|ah+|hm+|mm+|you know|i mean|basically|kind of|sort of)(?![\w'-]),?/gi;

/** Spoken punctuation, in the order in which it is restored. */
const SPOKEN: readonly [RegExp, string][] = [
  [/\btilde (?:forward )?slash dot /gi, "~/."],
  [/\btilde (?:forward )?slash /gi, "~/"],
  [/\b(the|my|our|in|to|under|touch|edit|read|change|modify|leave|update|and|or) dot /gi, "$1 ."],
  [/\b(in|to|under|touch|edit|read|change|modify|leave|update|delete) (?:forward )?slash /gi, "$1 /"],
  [/ (?:forward )?slash(?= (?:and|but|or|then|folder|directory|alone|only|please)\b|[.,]|$)/gi, "/"],
  [/ (?:forward )?slash dot /gi, "/."],
  [/ (?:forward )?slash /gi, "/"],
  [/ dot /gi, "."],
  [/ underscore /gi, "_"],
  [/ (?:dash|hyphen) /gi, "-"],
  [/\bp\.? r\b\.?/gi, "PR"],
  [/\b(\w{1,12})(?: \1\b){1,4}(?!')/gi, "$1"],
];

/** The spoken words of a pasted transcript (plain, WebVTT or SRT), one line to a speaker's turn. */
export function readTranscript(text: string): string {
  const turns: string[][] = [];
  let speaker: string | undefined;
  for (const written of text.split("\n")) {
    if (CUE_LINE.test(written.trim())) continue;
    const line = written.replace(ANNOTATION, " ").replace(TIMESTAMP, " ").trim();
    const label = NOT_A_SPEAKER.test(line) ? undefined : SPEAKER.exec(line)?.[0];
    // Captions break in the middle of sentences, so only a change of speaker ends one.
    if (turns.length === 0 || (label !== undefined && label !== speaker)) turns.push([]);
    speaker = label ?? speaker;
    turns.at(-1)?.push(line.slice(label?.length ?? 0));
  }
  return turns.map((turn) => restoreWriting(turn.join(" "))).join("\n");
}

function restoreWriting(speech: string): string {
  const words = speech.replace(FILLER, " ").replace(/\s+/g, " ").trim();
  return SPOKEN.reduce((text, [spoken, written]) => text.replace(spoken, written), words);
}
