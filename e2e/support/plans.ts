import { expect } from "@playwright/test";

export const planStatus = (page) => page.getByRole("status", { name: "Status" });
export const graph = (page) => page.getByRole("group", { name: /^Graph of the steps/ });
export const node = (page, id) => graph(page).getByRole("button", { name: new RegExp(`^${id}:`) });
export const currentStage = (page) =>
  page.getByRole("list", { name: "Stages" }).locator("[aria-current=step]");

export async function expectSteps(page, statuses) {
  for (const [id, status] of Object.entries(statuses))
    await expect(node(page, id)).toHaveAccessibleName(new RegExp(`^${id}: ${status}\\.`));
}

export const importPlan = (page, buffer) =>
  page.locator("input[type=file]").setInputFiles({ name: "plan.yaml", mimeType: "application/yaml", buffer });
