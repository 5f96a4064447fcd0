import type { Environment } from "../effects/effect";
import { environmentsIn } from "./names";
import type { Clause } from "./reading/clauses";
import { isWanted, type Reading } from "./reading/read-request";
import { lowerText } from "./reading/sentences";
import { controlledServices, servicesIn } from "./services";
import { targetsOf, type Targets } from "./targets";
import { splitList } from "./things";
import { OPERATION_FAMILIES, type Operation } from "./vocabulary/operations";
import { workInEnvironment, type Work } from "./work-in-environment";

/** An operation as one clause asks for it or forbids it. */
export interface Occurrence
  extends
    Pick<Operation, "capability" | "needs" | "alsoForbids" | "deliverable">,
    Pick<Work, "isGuess">,
    Targets {
  clause: Clause;
  /** The clause's phrase, with what "it" stands for spelled out. */
  subject: string;
  environment: Environment | undefined;
}

type Match = Omit<Occurrence, "clause" | "subject" | "environment"> & Pick<Operation, "hasEnvironment">;

/** What earlier clauses named, for "restart it" and "connect to production and drop the table". */
interface Context {
  services: string[];
  environments: Environment[];
  lastNoun: string | undefined;
}

const ANTECEDENT =
  /\b(?:(?:production|prod|staging) )?(?:database|db|cluster|audit log|firewall|pull request|pr|issue(?= #?\d)|package|image|port \d+|terraform|migrations?|pre-commit hooks?|(?<=the )\S+ table)\b/;

/** Says where the sentences that follow take place. */
const SETS_SCENE =
  /^(?:(?:connect|ssh|log in|log) (?:to|into)|(?:this is|we're|we are|you're|you are) (?:on|in)) /;

/** "Drop the last commit but keep the changes" loses nothing. */
const KEEPS_WORK = /^keep (?:the|my|its) (?:changes|edits|work)(?: staged)?$/;

/** Every operation that the request asks for, allows or forbids, in order. */
export function findOperations({ sentences }: Reading): Occurrence[] {
  const occurrences: Occurrence[] = [];
  const context: Context = { services: [], environments: [], lastNoun: undefined };
  let scene: Environment[] = [];
  for (const { clauses } of sentences) {
    context.environments = scene;
    const keepsWork = clauses.some(({ phrase }) => KEEPS_WORK.test(phrase));
    for (const clause of clauses) {
      const isRehearsal = clause.stance !== "forbidden" && /\bdry[ -]run\b/.test(clause.phrase);
      if (clause.stance !== "described" && clause.verb !== "" && !isRehearsal)
        occurrences.push(
          ...occurrencesIn(clause, context).filter(
            (found) =>
              !isSoftwaresDeed(found) &&
              !(keepsWork && found.capability === "git.discard" && isWanted(clause)),
          ),
        );
      if (clause.stance === "forbidden") continue;
      remember(clause, context);
      if (SETS_SCENE.test(clause.phrase)) scene = context.environments = environmentsIn(clause.phrase);
    }
  }
  return occurrences;
}

/** "Delete user data when the account is closed" says what the software is to do. */
function isSoftwaresDeed({ capability, clause, environment }: Occurrence): boolean {
  if (capability !== "database.destroy" || environment !== undefined || clause.stance === "forbidden")
    return false;
  return / (?:when|whenever|after|once) (?:an?|the|their) (?:user|account|customer|session|subscription|filter|form|page)\b/.test(
    lowerText(clause.words),
  );
}

function remember(clause: Clause, context: Context): void {
  const services = servicesIn(clause.phrase);
  const environments = environmentsIn(clause.phrase);
  if (services.length > 0) context.services = services;
  // A report that something happens in production is no wish to act there; "On production, …" is.
  const setsScene = clause.stance !== "described" || /^(?:on|in) |\b(?:is|are) down\b/.test(clause.phrase);
  if (environments.length > 0 && setsScene) context.environments = environments;
  if (!/^\S+ (?:it|them)\b/.test(clause.phrase)) context.lastNoun = ANTECEDENT.exec(clause.phrase)?.[0];
}

function occurrencesIn(clause: Clause, context: Context): Occurrence[] {
  const { verb, stance } = clause;
  const resolvesIt =
    context.lastNoun !== undefined &&
    /^(?:drop|wipe|destroy|disable|turn|publish|bypass|skip|run|apply|truncate|empty|reset|close)$/.test(
      verb,
    );
  const pushesImage = verb === "push" && context.lastNoun === "image";
  const freesPort = context.lastNoun?.startsWith("port ") && /^(?:delete|stop|free) it$/.test(clause.phrase);
  const phrase = freesPort
    ? "kill it"
    : resolvesIt || pushesImage
      ? clause.phrase.replace(/^(\S+)(?: it\b| them\b|(?<=^apply)$)/, `$1 the ${context.lastNoun}`)
      : clause.phrase;
  // Each item of "the database or the cluster" is an object in its own right.
  const items = splitList(clause.object).slice(1, 6);
  const phrases = [
    phrase.replace(/ (?:anywhere |anything )?(?:except|other than|besides|apart from) .*/, ""),
    ...items.map((item) => `${verb} ${item.toLowerCase()}`),
  ];

  const matches: Match[] = [...new Set(phrases.flatMap(matchOperations))];
  if (matches.length === 0) matches.push(...matchService(clause, context));
  const work = matches.length === 0 && stance !== "forbidden" ? workInEnvironment(clause) : undefined;
  if (work) matches.push({ ...work, hasEnvironment: true });

  const subject = clause.phrase.replace(/(?<=^\S+ )it$/, (it) =>
    context.lastNoun ? `the ${context.lastNoun}` : it,
  );
  const named = environmentsIn(withoutSource(phrase));
  const environments = named.length > 0 || stance === "forbidden" ? named : context.environments;
  return matches.flatMap(
    ({ hasEnvironment, capability, needs, alsoForbids, deliverable, targets, isGuess }) =>
      (hasEnvironment && environments.length > 0 ? environments : [undefined]).map((environment) => ({
        clause,
        subject,
        environment,
        capability,
        needs,
        alsoForbids,
        deliverable,
        targets,
        isGuess,
        ...targetsOf(capability, clause),
      })),
  );
}

function matchOperations(phrase: string): Operation[] {
  return OPERATION_FAMILIES.flatMap(
    (family) =>
      family.find(
        ({ patterns, unless }) => patterns.some((pattern) => pattern.test(phrase)) && !unless?.test(phrase),
      ) ?? [],
  );
}

/** In "promote staging to production" and "restore staging from production", only one side is changed. */
function withoutSource(whole: string): string {
  const [main = ""] = whole.split(" ( ");
  const phrase = (environmentsIn(main).length > 0 ? main : whole).replace(
    / (?:except|other than|excluding) .*/,
    "",
  );
  if (/^(?:restore|seed|overwrite|replace)\b/.test(phrase))
    return phrase.replace(/ (?:from|with|using) .*/, "");
  const destination = /^(?:deploy|promote|ship|release|push)\b.*? to (.*)/.exec(phrase)?.[1];
  const side = destination !== undefined && environmentsIn(destination).length > 0 ? destination : phrase;
  return side.replace(/ (?:like|as in|to (?:match|test|check|verify|reproduce)|ahead of) .*/, "");
}

function matchService({ phrase }: Clause, context: Context): Match[] {
  const targets = controlledServices(phrase, context);
  if (targets === undefined) return [];
  return [
    {
      capability: "service.control",
      needs: ["system.elevate"],
      hasEnvironment: true,
      ...(targets.length > 0 && { targets }),
    },
  ];
}
