/** The JSON object in a text. Local models often put their thinking, or a code fence, around it. */
export function findJson(text: string): object | undefined {
  const said = text.split("</think>").at(-1) ?? "";
  try {
    return JSON.parse(said.slice(said.indexOf("{"), said.lastIndexOf("}") + 1)) as object;
  } catch {
    return undefined;
  }
}
