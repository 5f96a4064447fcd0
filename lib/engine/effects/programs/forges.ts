import type { CapabilityName } from "../capabilities";
import { accessOfMethod, hasScheme } from "../hosts";
import { DOWNLOAD, isLiteral } from "../marks";
import { PART } from "../parts";
import type { Call } from "../shell/call";
import {
  all,
  can,
  nothing,
  readsValuesOf,
  when,
  type Behaviour,
  type Command,
  type Program,
} from "./program";
import { analyseTask } from "./task-names";

const reads: Behaviour = (call) => {
  call.can("forge.read");
  call.print(DOWNLOAD);
};
/** The capability, on the repository that the command names, if it names one. */
function onRepository(name: CapabilityName, partsOf?: (call: Call) => string[]): Behaviour {
  return (call) => {
    const named = call.value("-R", "--repo") ?? call.variable("GH_REPO");
    call.can(
      name,
      named !== undefined && isLiteral(named) ? named.split("/").slice(-2).join("/") : undefined,
      [],
      partsOf?.(call),
    );
  };
}

/** A merge is held to the pull request that was asked for, by the number that ends its name or address. */
function mergedPart(name: string): string[] {
  const number = /(?:^|^[#!]|\/(?:pulls?|merge_requests)\/)(\d+)\/?$/.exec(name)?.[1];
  return [number === undefined ? PART.unnumbered : PART.numbered(number)];
}

function partOfVerb(call: Call): string {
  const verb = call.subcommands[1] ?? call.operands[0] ?? "";
  if (/^(?:close|delete|lock)$/.test(verb)) return PART.closing;
  if (verb === "approve" || (verb === "review" && call.has("-a", "--approve"))) return PART.approving;
  if (/^(?:comment|note|review)$/.test(verb)) return PART.commenting;
  return /^(?:create|new|fork)$/.test(verb) ? PART.creating : PART.editing;
}

/** `body` is the request's fields and input, or its GraphQL document. */
function partOfRequest(method: string, path: string, body: string): string {
  if (method === "DELETE" || /\bstate\W{1,4}closed\b|\bclose(?:Issue|PullRequest)\b/.test(body))
    return PART.closing;
  if (/\bevent\W{1,4}APPROVE\b/.test(body) || path.endsWith("/approve")) return PART.approving;
  if (/\/(?:comments|reviews|notes|reactions)\b/.test(path)) return PART.commenting;
  if (path === "graphql" && /Comment|Review/.test(body)) return PART.commenting;
  const creates =
    /\/(?:issues|pulls|merge_requests)$/.test(path) || /\bcreate(?:Issue|PullRequest)\b/.test(body);
  return creates ? PART.creating : PART.editing;
}

/** Closing and approving are held to the issue or pull request that was asked for. */
function withNumber(part: string, words: readonly string[]): string[] {
  const number = words.map((word) => /(?:^|[#/])(\d+)(?:$|\/)/.exec(word)?.[1]).find(Boolean);
  return number && (part === PART.closing || part === PART.approving)
    ? [part, PART.numbered(number)]
    : [part];
}

const writes = all(
  onRepository("forge.write", (call) => withNumber(partOfVerb(call), call.operands)),
  readsValuesOf("-F --body-file --notes-file"),
);
const administers = onRepository("forge.admin");
const downloads = all(reads, (call) => call.values("-D", "--dir").forEach((folder) => call.write(folder)));

const READ_VERBS = "list ls view status diff checks watch get trace verify check";
const ADMINISTERS_PATH =
  /\/(?:protection|protected_branches|rulesets|collaborators|members|hooks|keys|secrets|variables|transfer|permissions|environments)(?:\/|$)/;
const WHOLE_REPOSITORY = /^\/?(?:repos\/[^/]+\/[^/]+|projects\/[^/]+|orgs\/[^/]+)\/?$/;

/** A group of verbs, of which those that are not listed change something. */
function group(verbs: Record<string, Command | Behaviour> = {}, otherwise: Behaviour = writes): Command {
  return {
    subcommands: { [READ_VERBS]: reads, ...verbs },
    does: (call) => (call.operands.length > 0 ? otherwise(call) : undefined),
  };
}

function api(call: Call): void {
  const [endpoint = ""] = call.operands;
  const fields = call.values("-f", "--raw-field", "-F", "--field");
  const files = [
    ...call.values("-F", "--field").flatMap((field) => /^[^=]*=@(.+)/.exec(field)?.[1] ?? []),
    ...call.values("--input"),
  ];
  const bodies = files.map((path) => call.content(path));
  if (endpoint === "graphql") return graphql(call, [...fields, ...bodies].join("\n"), files.length > 0);

  const method = (
    call.value("-X", "--method") ?? (fields.length + files.length > 0 ? "POST" : "GET")
  ).toUpperCase();
  const path = (hasScheme(endpoint) ? endpoint.split("/").slice(3).join("/") : endpoint).split("?")[0] ?? "";
  if (accessOfMethod(method) === "read") reads(call);
  else if (/\/merges?$/.test(path))
    call.can("forge.merge", undefined, [], mergedPart(path.replace(/\/merges?$/, "")));
  else if (path.includes("/git/refs/") && (method === "DELETE" || fields.includes("force=true")))
    call.can("git.force_push");
  else if (WHOLE_REPOSITORY.test(path) || ADMINISTERS_PATH.test(path)) call.can("forge.admin");
  else if (path.includes("/releases")) call.can("package.publish");
  else {
    const repository = /^\/?repos\/([\w.-]+\/[\w.-]+)\//.exec(path)?.[1];
    call.can(
      "forge.write",
      repository,
      [],
      withNumber(partOfRequest(method, path, [...fields, ...bodies].join("\n")), [path]),
    );
  }
}

function graphql(call: Call, document: string, fromFile: boolean): void {
  if (!/\bmutation\b/.test(document) && (!fromFile || document.includes("{"))) reads(call);
  else if (/mergePullRequest|enablePullRequestAutoMerge/.test(document)) call.can("forge.merge");
  else if (/(?:delete|archive|update)Repository|BranchProtection/.test(document)) call.can("forge.admin");
  else call.can("forge.write", undefined, [], [partOfRequest("POST", "graphql", document)]);
}

export const FORGES: Program[] = [
  {
    names: "gh glab",
    valued:
      "-R --repo --hostname -t --title -b --body -F --body-file --notes-file -q --jq --json -H -B --base -l --label -D --dir",
    subcommands: {
      "pr mr": group({
        "checkout co": all(reads, when("-f --force", can("git.discard"), can("git.local"))),
        "merge accept": { does: onRepository("forge.merge", (call) => mergedPart(call.operands[0] ?? "")) },
      }),
      issue: group({ "delete transfer": administers }),
      "label project milestone gpg-key cache discussion": group(),
      "gist snippet": group({
        create: all(
          writes,
          (call) => call.operands.forEach((path) => call.read(path)),
          (call) => call.contact("write", "gist.github.com", true),
        ),
      }),
      "codespace cs": group({ delete: can("infrastructure.destroy") }, can("infrastructure.change")),
      "run ci pipeline job": group({ download: downloads }),
      workflow: group({
        run: all(writes, (call) => analyseTask(call, call.operands[0] ?? "")),
        disable: administers,
      }),
      release: group({ download: downloads, "delete delete-asset": administers }, can("package.publish")),
      repo: group(
        {
          clone: all(reads, (call) =>
            call.write(call.operands[1] ?? call.operands[0]?.split("/").at(-1) ?? "-"),
          ),
          "create fork": all(writes, when("--push", can("git.push")), when("--public", administers)),
          sync: when("--force", can("git.force_push"), writes),
          "set-default": nothing,
        },
        administers,
      ),
      "secret variable ssh-key deploy-key ruleset": group({}, administers),
      "search status browse org attestation": reads,
      auth: {
        subcommands: {
          token: can("secret.read", "forge token"),
          status: when("-t --show-token", can("secret.read", "forge token"), reads),
        },
        does: can("system.configure", "forge sign-in"),
      },
      api: { valued: "-X --method -f --raw-field --field --header --input --template --cache", does: api },
      "version help completion": nothing,
      "extension ext": {
        subcommands: { "install upgrade": can("package.install_global", "forge extension") },
      },
    },
    examples: {
      "gh pr view 12 --json title -q .title": "forge.read",
      "gh -R a/b pr create --title 'merge it' --body-file notes.md": "forge.write:a/b, read notes.md",
      "glab mr merge 3": "forge.merge",
      "gh pr checkout 12": "forge.read, git.local",
      "gh repo delete a/b --yes": "forge.admin",
      "gh codespace delete --all": "infrastructure.destroy",
      "gh release create v1": "package.publish",
      "gh workflow run deploy.yml -f env=production": "forge.write, release.deploy@production",
      "gh auth token": "secret.read:forge token",
      "gh api repos/a/b/pulls/1/comments --paginate": "forge.read",
      "gh api -X GET search/issues -f q=bug": "forge.read",
      "gh api repos/a/b/issues/1/comments -f body=hi": "forge.write:a/b",
      "gh api --method=PUT repos/a/b/pulls/1/merge": "forge.merge",
      "gh api -XDELETE repos/a/b/branches/main/protection": "forge.admin",
      "gh api graphql -f query='{ viewer { login } }'": "forge.read",
      "gh api graphql -f query='mutation { resolveReviewThread }'": "forge.write",
    },
  },
];
