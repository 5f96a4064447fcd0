/** Words on which a grant or a ban turns, and whose slips of the finger spell no other word. */
const WEIGHTY_WORDS = ["production", "deploy", "publish", "delete", "touch", "modify", "database", "don't"];

/** The word with one inner letter dropped, doubled or swapped with the next. */
function slipsOf(word: string): string[] {
  return Array.from({ length: word.length - 2 }, (_, index) => index + 1).flatMap((at) => {
    const [before, letter, after] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)];
    return [
      before + after,
      before + letter + letter + after,
      before + after.charAt(0) + letter + after.slice(1),
    ];
  });
}

const CORRECTIONS = new Map(
  WEIGHTY_WORDS.flatMap((word) => slipsOf(word).map((slip) => [slip, word] as const)),
);

export function correctSpelling(word: string): string {
  return CORRECTIONS.get(word.toLowerCase()) ?? word;
}
