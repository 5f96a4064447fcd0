import { button } from "./test";

export const editorOf = (page) => page.getByRole("textbox", { name: "The world model, in YAML" });

/** Selects the first such text with the editor's own search, since only the lines in view are on the page. */
export async function findInEditor(page, text) {
  await editorOf(page).press("ControlOrMeta+Home");
  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially(text);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
}

export async function replaceInEditor(page, text, replacement) {
  await findInEditor(page, text);
  await page.keyboard.insertText(replacement);
}

export async function downloadDraft(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
