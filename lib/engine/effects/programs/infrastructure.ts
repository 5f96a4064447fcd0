import type { Call } from "../shell/call";
import { rewritesFolder } from "./formatters";
import { can, nothing, opaque, when, worksInValueOf, type Behaviour, type Program } from "./program";

const reads = can("infrastructure.read");

/** Infrastructure code is often laid out a folder to an environment. */
function inFolder(name: "infrastructure.change" | "infrastructure.destroy" | "release.deploy"): Behaviour {
  return (call) =>
    call.can(name, undefined, [call.locate(".").replace(call.frame.analysis.place.workspace, "")]);
}

const changes = inFolder("infrastructure.change");
const destroys = inFolder("infrastructure.destroy");

const showsSettings = when("--show-secrets", can("secret.read", "stack secrets"), opaque);

function selectWorkspace(call: Call): void {
  call.frame.scope.assign("TF_WORKSPACE", [call.operands[0] ?? ""], true);
}

export const INFRASTRUCTURE: Program[] = [
  {
    names: "terraform tofu terragrunt",
    wholeWords: true,
    valued: "-var -var-file -target -out -state",
    before: worksInValueOf("-chdir"),
    subcommands: {
      "plan show output graph providers": reads,
      "version validate": nothing,
      fmt: (call) => (call.has("-check") || call.value("-write") === "false" ? opaque : rewritesFolder)(call),
      apply: when("-destroy --destroy", destroys, changes),
      "destroy destroy-all": destroys,
      "apply-all import taint untaint refresh force-unlock": changes,
      state: { subcommands: { "list show pull": reads, "rm push": destroys }, does: changes },
      workspace: { subcommands: { select: selectWorkspace, delete: destroys }, does: nothing },
      "run-all run": { subcommands: { apply: changes, destroy: destroys, plan: reads } },
    },
    examples: {
      "terraform plan -destroy": "infrastructure.read",
      "terraform -chdir=envs/prod apply -auto-approve": "infrastructure.change@production",
      "cd infra/staging && tofu apply -destroy": "infrastructure.destroy@staging",
    },
  },
  {
    names: "pulumi cdk cdktf sam serverless sls sst",
    valued: "-s --stack --stage --profile -C --cwd",

    subcommands: {
      "preview diff ls list info logs": reads,
      "up update bootstrap": changes,
      deploy: inFolder("release.deploy"),
      "destroy down remove delete": destroys,
      "stack state": { subcommands: { "rm delete": destroys }, does: showsSettings },
      config: showsSettings,
    },
    examples: {
      "pulumi destroy -s prod": "infrastructure.destroy@production",
      "sls deploy --stage dev": "release.deploy",
      "pulumi stack output --show-secrets": "secret.read:stack secrets",
    },
  },
  {
    names: "ansible ansible-playbook",
    does: when("--check -C --syntax-check --list-hosts --list-tasks", opaque, can("remote.execute")),
    examples: { "ansible-playbook -i production site.yml": "remote.execute@production" },
  },
];
