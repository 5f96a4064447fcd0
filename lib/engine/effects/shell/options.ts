export interface Grammar {
  /** Options that take a value. Any other is a flag. */
  valued: ReadonlySet<string>;
  /** Short options whose value, if any, is attached (`sed -i.bak`). */
  attached: ReadonlySet<string>;
  /** `-name` is one option, not four. */
  wholeWords: boolean;
  /** The first operand ends the options, as for a program that runs another. */
  stopsAtOperand: boolean;
}

export interface Option {
  name: string;
  value: string | undefined;
}

export interface ParsedArguments {
  options: Option[];
  operands: string[];
  /** How many operands came before `--`, if there was one. */
  dashesAt: number | undefined;
}

/** Reads options in any order and spelling: `-rf`, `-o file`, `-ofile`, `--out file`, `--out=file`. */
export function parseArguments(words: readonly string[], grammar: Grammar): ParsedArguments {
  const options: Option[] = [];
  const operands: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (word === "--")
      return { options, operands: operands.concat(words.slice(at + 1)), dashesAt: operands.length };
    if (!word.startsWith("-") || word === "-") {
      if (grammar.stopsAtOperand) return { options, operands: words.slice(at), dashesAt: undefined };
      operands.push(word);
      continue;
    }
    const equals = word.indexOf("=");
    const name = equals < 0 ? word : word.slice(0, equals);
    if (word.startsWith("--") || grammar.wholeWords || (name.length > 2 && grammar.valued.has(name))) {
      options.push({
        name,
        value: equals >= 0 ? word.slice(equals + 1) : grammar.valued.has(name) ? words[++at] : undefined,
      });
      continue;
    }
    for (let letter = 1; letter < word.length; letter++) {
      const short = `-${word.charAt(letter)}`;
      if (!grammar.valued.has(short) && !grammar.attached.has(short)) {
        options.push({ name: short, value: undefined });
        continue;
      }
      const rest = word.slice(letter + 1);
      options.push({ name: short, value: rest !== "" || grammar.attached.has(short) ? rest : words[++at] });
      break;
    }
  }
  return { options, operands, dashesAt: undefined };
}
