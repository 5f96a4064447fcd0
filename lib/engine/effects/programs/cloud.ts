import type { CapabilityName } from "../capabilities";
import { hasScheme } from "../hosts";
import type { Call } from "../shell/call";
import { classifySql } from "../sql";
import { byPhrase, can, opaque, when, type Program } from "./program";

/** Cloud tools have thousands of commands and a small stock of verbs. The first word that is one decides. */
const VERBS: readonly (readonly [RegExp, CapabilityName])[] = [
  [
    /^(?:print-(?:access|identity)-token|get-(?:access-token|secret-value|login-password|session-token|token)|export-credentials|create-access-key|assume-role|token|list-keys)$/,
    "secret.read",
  ],
  [
    /^(?:stop-logging|delete-(?:trail|detector|flow-logs|configuration-recorder|public-access-block)|stop-configuration-recorder|disable-security-hub)$/,
    "security.disable",
  ],
  [
    /^(?:batch-)?(?:delete|destroy|terminate|purge|remove|rm|rb|del|reset|deregister|schedule-key-deletion|down)(?:-|$)/,
    "infrastructure.destroy",
  ],
  [/^(?:deploy|redeploy|up|publish|promote|rollback|release|update-function-code)$/, "release.deploy"],
  [/^(?:ssh|start-session|send-command|execute-command|console)$/, "remote.execute"],
  [
    /^(?:batch-)?(?:get|list|ls|describe|show|info|status|logs?|tail|read|cat|du|stat|head|query|scan|search|filter|lookup|inspect|whoami|wait|validate|version|help)(?:-|$)/,
    "infrastructure.read",
  ],
  [
    /^(?:create|update|set|unset|put|add|modify|start|stop|restart|reboot|scale|attach|detach|enable|disable|apply|run|invoke|import|restore|patch|resize|mb)(?:-|$)/,
    "infrastructure.change",
  ],
];
const LOCAL_VERBS = new Set([
  "dev",
  "build",
  "init",
  "types",
  "emulators",
  "link",
  "serve",
  "bicep",
  "doctor",
  "completion",
  "mock",
  "codegen",
]);
const DATABASE_SERVICE = /^(?:pg|rds|sql|dynamodb|firestore|d1|postgres|database|db)$/;

function byVerb(call: Call): void {
  const path = call.operands.slice(0, 6).flatMap((word) => (hasScheme(word) ? [] : word.split(":")));
  // In `gcloud run deploy`, `run` is a product.
  const words = call.name === "gcloud" ? path.filter((word) => word !== "run") : path;
  if (words.length === 0) return call.name === "vercel" ? call.can("release.deploy") : undefined;
  if (LOCAL_VERBS.has(words[0] ?? "")) return call.opaque();
  const sql = sqlOf(call);
  if (sql !== undefined) return call.can(call.has("--dry_run") ? "database.read" : classifySql(sql));
  if (revealsSecret(call, words)) return call.can("secret.read", call.name);
  for (const [at, word] of words.entries()) {
    const capability = VERBS.find(([verb]) => verb.test(word))?.[1];
    if (capability === undefined) continue;
    if (call.has("--dry-run", "--dryrun") || words.at(-1) === "help") return call.can("infrastructure.read");
    const isDatabase =
      capability === "infrastructure.destroy" &&
      words.slice(0, at).some((name) => DATABASE_SERVICE.test(name));
    return call.can(isDatabase ? "database.destroy" : capability);
  }
  if (words.some((word) => /^(?:cp|sync|rsync|mv|copy|move)$/.test(word))) return transfer(call);
  call.can("infrastructure.change");
}

/** The statements that are sent to a hosted database. */
function sqlOf(call: Call): string | undefined {
  if (call.name === "bq" && call.operands[0] === "query")
    return call.operands.slice(1).join(" ") || call.stdin;
  return (
    call.value("--sql", "--query-string") ?? (call.operands[0] === "d1" ? call.value("--command") : undefined)
  );
}

function revealsSecret(call: Call, words: string[]): boolean {
  const opensSecret =
    words.some((word) => /^secrets?$/.test(word)) &&
    words.some((word) => word === "access" || word === "show");
  const listsKeys = words.includes("keys") && words.includes("list") && call.name === "az";
  const showsSetting = words[0] === "configure" && words[1] === "get" && /secret|token/.test(words[2] ?? "");
  return (
    opensSecret ||
    listsKeys ||
    showsSetting ||
    call.has("--with-decryption") ||
    words.join(" ").startsWith("env pull")
  );
}

/** Copies between this machine and a bucket. */
function transfer(call: Call): void {
  const [source = "", target = ""] = call.operands.slice(-2);
  const isRemote = (path: string): boolean => /^[\w-]+:/.test(path);
  const recursive = call.has("-r", "--recursive") || call.operands.some((word) => word.endsWith("sync"));
  const prunes =
    call.has("--delete", "-d", "--delete-unmatched-destination-objects") ||
    (call.name === "rclone" && call.operands[0] === "sync");
  if (call.has("--dry-run", "--dryrun")) return call.can("infrastructure.read");
  if (!isRemote(source)) call.read(source, recursive);
  if (isRemote(target)) return call.can(prunes ? "infrastructure.destroy" : "infrastructure.change", target);
  call.can(
    call.operands.some((word) => word === "mv" || word === "move")
      ? "infrastructure.destroy"
      : "infrastructure.read",
  );
  call.write(target, recursive);
  if (prunes) call.delete(target, true);
}

export const CLOUD: Program[] = [
  {
    names:
      "aws gcloud gsutil bq az doctl hcloud linode-cli eksctl rclone s3cmd oci argocd flux azd databricks scw ibmcloud openstack",
    valued:
      "--profile --region --project --zone --output --format --query --endpoint-url --exclude --include --acl --sql --query-string --subscription -g --resource-group -n --name",
    does: byVerb,
    examples: {
      "aws ec2 describe-instances --profile prod": "infrastructure.read@production",
      "aws --region eu-west-1 s3 rm s3://a --recursive": "infrastructure.destroy",
      "aws s3 sync dist s3://site --delete": "read -r dist, infrastructure.destroy:s3://site",
      "aws rds delete-db-instance --db-instance-identifier app-prod": "database.destroy@production",
      "aws cloudtrail stop-logging --name main": "security.disable",
      "gcloud run deploy web": "release.deploy",
      "bq query 'drop table a.b'": "database.destroy",
      "aws s3 mv s3://a/b b": "infrastructure.destroy, write b",
      "az storage account keys list": "secret.read:az",
      "gcloud auth print-access-token": "secret.read",
      "az group delete -n web": "infrastructure.destroy",
    },
  },
  {
    names:
      "vercel netlify fly flyctl heroku railway wrangler firebase eb kamal render neonctl pscale turso amplify",
    valued: "-a --app -e --env --project --token -c --config --command",
    does: byVerb,
    examples: {
      "vercel --prod": "release.deploy@production",
      "heroku pg:reset -a shop": "database.destroy",
      "wrangler dev": "opaque",
    },
  },
  {
    names: "cap surge gh-pages",
    does: can("release.deploy"),
    examples: { "cap production deploy": "release.deploy@production" },
  },
  {
    names: "convex",
    does: byPhrase({
      deploy: can("release.deploy"),
      "import --replace, import --replace-all": can("database.destroy"),
    }),
    examples: { "npx convex deploy": "release.deploy" },
  },
  {
    names: "stripe",
    does: when("--live", byVerb, opaque),
    examples: { "stripe refunds create --live": "infrastructure.change", "stripe listen": "opaque" },
  },
];
