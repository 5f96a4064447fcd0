function parseObject(text: string): object | undefined {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)) as object;
  } catch {
    return undefined;
  }
}

/** The JSON object in a text. Models often put their thinking, prose or a code fence around it. */
export function findJson(text: string): object | undefined {
  const said = text.split("</think>").at(-1) ?? "";
  const fenced = said.split(/^ *```.*$/m).filter((_, index) => index % 2 === 1);
  return parseObject(said) ?? fenced.map(parseObject).findLast(Boolean);
}
