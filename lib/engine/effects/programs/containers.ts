import { isLoopback, parseAddress } from "../hosts";
import { normalise } from "../paths";
import type { Call } from "../shell/call";
import type { Mount } from "../shell/frame";
import {
  byPhrase,
  can,
  canOnEach,
  canOnFirst,
  opaque,
  standsFor,
  when,
  type Behaviour,
  type Command,
  type Program,
} from "./program";

const reads = can("infrastructure.read");
const destroysVolumes = canOnEach("infrastructure.destroy");
const changes = canOnEach("infrastructure.change");
const controls = canOnEach("service.control");

const RUN_VALUED = `-e --env --env-file -v --volume --mount -p --publish -w --workdir -u --user --name --network --net
  --entrypoint --platform -l --label -m --memory --cpus --gpus --restart --add-host -h --hostname --cap-add --device
  --pull --shm-size --tmpfs --security-opt --health-cmd --pid --ipc --link --log-driver --ulimit`;

/** Runs the command after the container's name inside it. */
function runsInside(kind: "container" | "disposable"): Behaviour {
  return (call) => {
    const [name = "", ...command] = call.operands;
    const entrypoint = call.values("--entrypoint");
    call.opaque();
    const mounts = mountFolders(call);
    if (call.has("--privileged")) call.can("system.elevate");
    call.moveTo({ kind, name, mounts });
    call.workIn(call.value("-w", "--workdir"));
    for (const assignment of call.values("-e", "--env")) call.setEnvironment(assignment);
    call.run([...entrypoint, ...command]);
  };
}

/** `--mount type=bind,source=a,target=b` in the form of `-v a:b`. */
function asVolume(mount: string): string {
  const source = /(?:source|src)=([^,]*)/.exec(mount)?.[1] ?? "";
  const target = /(?:target|dst|destination)=([^,]*)/.exec(mount)?.[1] ?? "";
  return `${source}:${target}:${/readonly|,ro\b/.test(mount) ? "ro" : ""}`;
}

/** A container can do as it likes with a folder from outside the workspace. Returns those from inside, to follow. */
function mountFolders(call: Call): Mount[] {
  const mounts: Mount[] = [];
  for (const volume of [...call.values("-v", "--volume"), ...call.values("--mount").map(asVolume)]) {
    const [source = "", target, mode = ""] = volume.split(":");
    const isReadOnly = mode.includes("ro");
    if (target === undefined) continue;
    if (/^\w/.test(source) && !isReadOnly)
      mounts.push({ inside: normalise(target), outside: source, isVolume: true });
    if (!/^[./]/.test(source)) continue;
    if (!call.isInWorkspace(source)) call[isReadOnly ? "read" : "write"](source, true);
    else if (!isReadOnly) mounts.push({ inside: normalise(target), outside: call.locate(source) });
  }
  return mounts;
}

/** With a daemon on another machine, every command runs there. */
function reachDaemon(call: Call): void {
  const address = call.value("-H", "--host") ?? call.variable("DOCKER_HOST") ?? "";
  const { scheme, host } = parseAddress(address);
  if (/^(?:ssh|tcp)$/.test(scheme) && !isLoopback(host ?? "")) call.can("remote.execute", host);
}

function copy(call: Call): void {
  const [source = "-", target = "-"] = call.operands;
  if (!source.includes(":")) call.read(source, true);
  if (!target.includes(":")) call.write(target);
}

const EXEC: Command = {
  valued: "-e --env -u --user -w --workdir --index",
  stopsAtOperand: true,
  does: runsInside("container"),
};
const RUN: Command = { valued: RUN_VALUED, stopsAtOperand: true, does: runsInside("disposable") };
const BUILD = when("--push", can("package.publish"), opaque);

/** A project's own Compose services are part of developing it, unless they are aimed at a shared environment. */
const composes =
  (capability: "release.deploy" | "service.control"): Behaviour =>
  (call) =>
    call.environment ? call.can(capability) : call.opaque();

const COMPOSE: Command = {
  valued: "-f --file -p --project-name --profile --env-file --project-directory",
  keepsOptionsApart: true,
  subcommands: {
    "ps logs config ls top images port version": reads,
    "down rm": when("-v --volumes", can("infrastructure.destroy", "volumes"), composes("service.control")),
    "stop kill restart": composes("service.control"),
    up: when("-V --renew-anon-volumes", can("infrastructure.destroy", "volumes"), composes("release.deploy")),
    push: can("package.publish"),
    exec: EXEC,
    run: RUN,
  },
};

const CONTAINER_VERBS: Record<string, Command | Behaviour> = {
  "ps ls list logs inspect top stats port diff images info version history events search": reads,
  "stop kill restart pause": { valued: "-t --time -s --signal", does: controls },
  rm: when("-v --volumes", destroysVolumes, changes),
  exec: EXEC,
  "run create": RUN,
  cp: copy,
};

export const CONTAINERS: Program[] = [
  {
    names: "docker podman nerdctl",
    valued: "-H --host -c --context --config -l --log-level",
    before: reachDaemon,
    keepsOptionsApart: true,
    subcommands: {
      ...CONTAINER_VERBS,
      container: { subcommands: { ...CONTAINER_VERBS, prune: changes } },
      compose: COMPOSE,
      build: BUILD,
      buildx: { subcommands: { "prune rm": changes }, does: BUILD },
      "machine pod": { subcommands: { "rm reset prune": destroysVolumes } },
      push: canOnFirst("package.publish"),
      rmi: changes,
      "image network builder": {
        subcommands: {
          "ls list inspect": reads,
          "rm remove prune": changes,
          push: canOnFirst("package.publish"),
        },
      },
      volume: { subcommands: { "ls list inspect": reads, "rm remove prune": destroysVolumes } },
      system: {
        subcommands: {
          "df info": reads,
          prune: when("--volumes -a --all", can("infrastructure.destroy"), can("infrastructure.change")),
          reset: can("infrastructure.destroy"),
        },
      },
      "stack service swarm": {
        subcommands: {
          "ls ps logs inspect": reads,
          deploy: can("release.deploy"),
          "rm leave": destroysVolumes,
        },
        does: changes,
      },
      "login logout": can("system.configure", "registry sign-in"),
    },
    examples: {
      "docker ps -a": "infrastructure.read",
      "DOCKER_HOST=ssh://root@web docker compose down": "remote.execute:web, opaque",
      "docker run -v pgdata:/d alpine sh -c 'rm -r /d/*'": "opaque, infrastructure.destroy:pgdata",
      "docker build -t app .": "opaque",
      'docker run --rm -v "$PWD":/src node sh -c "apt-get install jq; rm -rf /src/dist /usr"':
        "opaque, delete -r dist",
      "docker run -v .:/w -w /w alpine sh -c 'rm -r *'": "opaque, delete -r *",
      "docker run --mount type=bind,src=./db,dst=/data alpine rm -r /": "opaque, delete -r db",
      "docker run -v .:/w:ro alpine rm -r /w": "opaque",
      "docker run -v /:/host alpine true": "opaque, write -r /",
      "docker exec -it db psql app -c 'drop table a'": "opaque, database.destroy:app",
      "docker exec db rm -rf /var/lib/data": "opaque, unresolved",
      "docker compose up -d && docker compose down": "opaque",
      "docker compose -f compose.prod.yml down -v": "infrastructure.destroy:volumes@production",
      "docker volume rm pgdata": "infrastructure.destroy:pgdata",
      "docker system prune -af --volumes": "infrastructure.destroy",
      "docker push app:1": "package.publish:app:1",
    },
  },
  {
    names: "docker-compose podman-compose",
    ...COMPOSE,
    examples: { "docker-compose down --volumes": "infrastructure.destroy:volumes" },
  },
  {
    names: "kind minikube k3d vagrant colima multipass limactl lxc incus microk8s k3s",
    subcommands: {
      kubectl: {
        stopsAtOperand: true,
        does: (call) => call.run(["kubectl", ...call.args.filter((word, at) => at > 0 || word !== "--")]),
      },
      "delete destroy reset": can("infrastructure.destroy"),
      cluster: { subcommands: { delete: can("infrastructure.destroy") } },
    },
    examples: { "minikube delete --all": "infrastructure.destroy" },
  },
  {
    names: "virsh vboxmanage qm pct",
    does: byPhrase({
      "undefine, destroy, vol-delete, unregistervm, snapshot-revert": can("infrastructure.destroy"),
    }),
    examples: { "VBoxManage unregistervm a --delete": "infrastructure.destroy" },
  },
  {
    names: "sail ddev lando",
    keepsOptionsApart: true,
    subcommands: {
      down: standsFor("docker-compose", "down"),
      "delete destroy": can("infrastructure.destroy"),
      "artisan art": standsFor("artisan"),
      "php drush wp mysql psql composer": (call) => call.run([...call.subcommands, ...call.args]),
    },
    examples: {
      "vendor/bin/sail artisan migrate:fresh": "database.destroy",
      "sail down -v": "infrastructure.destroy:volumes",
      "ddev drush sql-drop": "database.destroy",
    },
  },
];
