import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadAgents, loadTeams } from "@/app/_server/directory";
import { namedOptions } from "@/components/ui/options";
import { ModelEditor } from "@/components/world-model/editor/model-editor";
import { LIMITS } from "@/lib/engine/limits";
import { worldModelJsonSchema, type JsonSchema } from "@/lib/engine/world-model/schema/document";

export const metadata: Metadata = { title: "Change the rules" };

export default async function EditPage(): Promise<ReactNode> {
  const viewer = await requireViewer("world-model:draft");
  const [current, versions, agents, teams] = await Promise.all([
    load("getWorldModel", {}),
    load("listVersions", { limit: LIMITS.pageSize }),
    loadAgents(),
    loadTeams(),
  ]);
  return (
    <ModelEditor
      viewerId={viewer.id}
      current={current}
      versions={versions.items.map(({ version }) => version)}
      // Zod leaves hidden members on it, and only plain data can be sent to the browser.
      schema={JSON.parse(JSON.stringify(worldModelJsonSchema())) as JsonSchema}
      directory={{ agents: namedOptions(agents), teams: teams.map(({ name }) => name) }}
    />
  );
}
