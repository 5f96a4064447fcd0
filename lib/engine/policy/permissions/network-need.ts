import type { NetworkEffect } from "../../effects/effect";
import { isLoopback, isMetadataService } from "../matching/addresses";
import type { Situation } from "../situation";
import type { Exclusion, Need } from "./need";

const AFTER_SECRET: Exclusion = {
  rule: "profile.network_after_secret",
  because: "and a secret that this session reads could leave in the request",
  suggestion: "Wait for a person to approve it, or carry on without the network.",
};

const METADATA_SERVICE: Exclusion = {
  rule: "profile.metadata_service",
  because: "which is no public page but where a cloud machine gets its credentials",
  suggestion: "Ask the user for the value that you need.",
};

/** A read that carries local data sends it, so it needs leave to write. An excluded read needs its host named. */
export function networkNeed(call: NetworkEffect, { input, capabilities }: Situation): Need {
  const staysLocal = call.development === true && isLoopback(call.host);
  const sends = !staysLocal && (call.access === "write" || call.carriesLocalData === true);
  const knowsSecret = input.facts.secretRead || capabilities.some(({ name }) => name === "secret.read");
  let beyondProfile: Exclusion | undefined;
  if (isMetadataService(call.host)) beyondProfile = METADATA_SERVICE;
  else if (knowsSecret && !sends) beyondProfile = AFTER_SECRET;

  const isCompensated = input.action.type === "api_call" && input.action.compensate !== undefined;
  return {
    effect: call,
    risk: "medium",
    reversible: call.access === "read" || isCompensated,
    beyondProfile,
    isMetBy: ({ source, names }) =>
      source.resource === "network" &&
      (source.actions.includes(sends ? "write" : "read") ||
        (staysLocal && source.actions.includes(call.access))) &&
      (beyondProfile ? names.names(call.host) : names.matches(call.host)),
  };
}
