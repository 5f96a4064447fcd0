const MARK = "Proposed fix: ";

export interface Proposal {
  line: string;
  fix: string;
  given: Record<string, string>;
}

/** Each line of the form `Proposed fix: NAME<tab>key=value<tab>…`, once. It is only data, and nothing in it is trusted. */
export function readProposals(output: string): Proposal[] {
  // A last line with no end may have been cut short.
  const lines = output.split("\n").slice(0, -1);
  return [...new Set(lines.filter((line) => line.startsWith(MARK)))].map((line) => {
    const [fix = "", ...fields] = line.slice(MARK.length).split("\t");
    const pairs = fields.map((field): [string, string] => {
      const [key = "", ...value] = field.split("=");
      return [key, value.join("=")];
    });
    return { line, fix, given: Object.fromEntries(pairs) };
  });
}
