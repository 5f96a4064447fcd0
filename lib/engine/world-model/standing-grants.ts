import { isWithin } from "../effects/paths";
import { compilePermission, type CompiledPermission } from "../policy/permissions/compile-permission";
import { includesAgent, type AgentIdentity } from "./audience";
import { withoutPlaceholder } from "./placeholders";
import type { StandingGrantEntry } from "./schema/invariant";
import { endOf } from "./schema/parts";

export interface StandingGrant {
  entry: StandingGrantEntry;
  permissions: readonly CompiledPermission[];
}

export function compileStandingGrant(entry: StandingGrantEntry): StandingGrant {
  const permissions = entry.permissions.map(({ scope, ...rest }) =>
    compilePermission(
      { ...rest, scope: rest.resource === "filesystem" ? scope.map(withoutPlaceholder) : scope },
      endOf(entry.expires),
    ),
  );
  return { entry, permissions };
}

/** Expired ones too. Without a workspace, those for any. */
export function standingGrantsFor(
  model: { standingGrants: readonly StandingGrant[] },
  agent: AgentIdentity,
  workspace?: string,
): StandingGrant[] {
  return model.standingGrants.filter(
    ({ entry: { applies_to, workspaces } }) =>
      includesAgent(applies_to, agent, "to_grant") &&
      (!workspaces || workspace === undefined || workspaces.some((folder) => isWithin(workspace, folder))),
  );
}
