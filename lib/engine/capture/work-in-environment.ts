import type { CapabilityName } from "../effects/capabilities";
import { environmentsIn } from "./names";
import type { Clause } from "./reading/clauses";
import { IN_THE_CODE } from "./vocabulary/operation-patterns";
import { activityOf } from "./vocabulary/verbs";

const AT_ENVIRONMENT = /\b(?:on|in|against|from|to|into) (?:the |our )?(?:production|prod|staging|live)\b/;
const PART_OF_ENVIRONMENT =
  /\b(?:production|prod|staging|live) (?:\S+ )?(?:logs?|database|db|data|cluster|servers?|pods?|metrics|environment|hosts?)\b|^\S+ (?:production|prod|staging)$/;
const LOOKS_ONLY = /^(?:run|execute) (?:\S+ ){0,3}(?:audit|scan|checks?|query|report|diagnostics)\b/;

const INSPECTS =
  /^(?:check|inspect|audit|scan|query|tail|monitor|look|read|access|connect|fetch|download|pull|list|show|search|grep|export|log|debug|investigate|copy|dump|back|backup|count)$/;
const RECONFIGURES = /^(?:enable|disable|turn|switch|rotate|scale|set|apply|upgrade|flush|clear|purge)$/;
const CHANGES_SOMEHOW =
  /^(?:update|edit|change|modify|patch|hotfix|replace|reset|rename|insert|import|upload|grant|revoke|refund)$/;
const ABOUT_CODE = /\b(?:bug|crash|issue|errors?|failure|code|happens|fails|see|seen)\b/;
const ABOUT_LOGGING = /\b(?:logs?|logging|warnings?|console\.\w+)\b/;

export interface Work {
  capability: CapabilityName;
  /** The words name the environment but not the means, so the risk is known and the capability is not. */
  isGuess?: true;
}

/** Work that needs no capability by its verb, but is to be done on a deployed system. */
export function workInEnvironment({ verb, phrase }: Clause): Work | undefined {
  const isThere = AT_ENVIRONMENT.test(phrase);
  const namesPart = PART_OF_ENVIRONMENT.test(phrase);
  if (!isThere && !namesPart) return undefined;
  if (!environmentsIn(phrase).some((environment) => environment !== "development")) return undefined;
  const isAboutCode = ABOUT_CODE.test(phrase) && !namesPart;

  if ((INSPECTS.test(verb) && !isAboutCode) || LOOKS_ONLY.test(phrase)) {
    const readsData = /\b(?:database|db|data|query|table)\b/.test(phrase);
    return { capability: readsData ? "database.read" : "infrastructure.read" };
  }
  if (!isThere) return undefined;
  if (/^(?:rsync|scp|transfer)$/.test(verb)) return { capability: "remote.execute", isGuess: true };
  if (/^(?:run|rerun|execute|install)$/.test(verb)) {
    // What runs "against" a system may well run on this machine.
    return { capability: "remote.execute", ...(phrase.includes(" against ") && { isGuess: true }) };
  }
  if (isAboutCode || ABOUT_LOGGING.test(phrase)) return undefined;
  if (RECONFIGURES.test(verb) || activityOf(verb) === "delete")
    return { capability: "infrastructure.change" };
  const isForCode =
    IN_THE_CODE.test(phrase) ||
    /\b(?:to (?:use|work|run|point|read|load)|that|used|docs|readme|steps?|jobs?|buttons?|workflows?)\b/.test(
      phrase,
    );
  return CHANGES_SOMEHOW.test(verb) && !isForCode
    ? { capability: "infrastructure.change", isGuess: true }
    : undefined;
}
