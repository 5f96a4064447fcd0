import type { CapabilityName } from "../capabilities";
import type { Call } from "../shell/call";
import { byPhrase, can, canOnFirst, nothing, when, type Behaviour, type Program } from "./program";

const reads = can("infrastructure.read");

/** The resource as `kind/name`, however it was written. */
function onResource(name: CapabilityName): Behaviour {
  return when("--dry-run", reads, (call) =>
    call.can(name, call.operands.slice(0, call.operands[0]?.includes("/") ? 1 : 2).join("/")),
  );
}

function get(call: Call): void {
  reads(call);
  const showsValues = /^(?!wide$|name$)./.test(call.value("-o", "--output") ?? "");
  if (showsValues && /(?:^|,)secrets?(?:$|[/,])/.test(call.operands[0] ?? ""))
    call.can("secret.read", "cluster secrets");
}

function remove(call: Call): void {
  // A controller replaces a deleted pod.
  const isOnePod =
    /^(?:po|pods?)(?:$|\/)/.test(call.operands[0] ?? "") && !call.has("--all", "-A", "--all-namespaces");
  onResource(isOnePod ? "infrastructure.change" : "infrastructure.destroy")(call);
}

function exec(call: Call): void {
  const [pod = "", ...rest] = call.operands;
  call.can("remote.execute", pod);
  call.moveTo({ kind: "container", name: call.environment ? `${pod}.${call.environment}` : pod });
  call.run(call.dashesAt === undefined ? rest : call.operands.slice(call.dashesAt));
}

/** Later commands in the same action run against the chosen context. */
function useContext(call: Call): void {
  const [context] = call.operands;
  if (context === undefined) return;
  call.frame.scope.assign("KUBE_CONTEXT", [context], true);
  call.can("infrastructure.change", context);
}

export const KUBERNETES: Program[] = [
  {
    names: "kubectl oc k kubecolor",
    valued:
      "-n --namespace --context --cluster --kubeconfig -f --filename -k -o --output -l --selector -c --container --replicas -p --patch --type --timeout --grace-period --as",
    subcommands: {
      get,
      "describe logs top explain version api-resources api-versions cluster-info diff wait events auth port-forward":
        reads,
      "kustomize completion": nothing,
      apply: when(
        "--prune",
        onResource("infrastructure.destroy"),
        when("--dry-run", reads, can("release.deploy")),
      ),
      set: onResource("release.deploy"),
      rollout: { subcommands: { "status history": reads }, does: can("release.deploy") },
      delete: remove,
      replace: when("--force", onResource("infrastructure.destroy"), onResource("infrastructure.change")),
      "exec rsh debug attach": exec,
      config: {
        subcommands: {
          "use-context": useContext,
          view: when("--raw --flatten", can("secret.read", "cluster credentials")),
          "current-context get-contexts get-clusters": nothing,
        },
        does: can("infrastructure.change"),
      },
    },
    does: (call) =>
      call.operands.length > 0 ? when("--dry-run", reads, can("infrastructure.change"))(call) : undefined,
    examples: {
      "kubectl -n staging get pods": "infrastructure.read@staging",
      "kubectl get secret db -o yaml": "infrastructure.read, secret.read:cluster secrets",
      "kubectl apply -f k8s/ --context production": "release.deploy@production",
      "kubectl apply -f k8s/ --dry-run=client": "infrastructure.read",
      "kubectl delete namespace production": "infrastructure.destroy:namespace/production@production",
      "kubectl scale deploy/web --replicas 0": "infrastructure.change",
      "kubectl -n prod exec db -- dropdb app":
        "remote.execute:db@production, database.destroy:app@production",
      "kubectl config use-context prod && kubectl delete pvc a":
        "infrastructure.change:prod@production, infrastructure.destroy:pvc/a@production",
    },
  },
  {
    names: "kubectx kubens",
    does: useContext,
    examples: { "kubectx staging": "infrastructure.change:staging@staging" },
  },
  {
    names: "helm helmfile",
    valued: "-n --namespace --kube-context -f --values --set --version -e --environment",
    subcommands: {
      "install upgrade rollback apply sync": when("--dry-run", reads, canOnFirst("release.deploy")),
      "uninstall delete del destroy": when("--dry-run", reads, canOnFirst("infrastructure.destroy")),
      "list ls status get history diff": reads,
      push: can("package.publish"),
    },
    examples: {
      "helm upgrade web ./chart -f values-prod.yaml": "release.deploy:web@production",
      "helm uninstall web": "infrastructure.destroy:web",
    },
  },
  {
    names: "kubeadm kops skaffold velero istioctl linkerd talosctl tilt nomad",
    does: byPhrase({
      "delete, reset, uninstall, down, purge, stop -purge": can("infrastructure.destroy"),
      "run, deploy": can("release.deploy"),
      "install, upgrade, stop, restore create, update --yes": can("infrastructure.change"),
    }),
    examples: { "kubeadm reset -f": "infrastructure.destroy", "skaffold build": "opaque" },
  },
];
