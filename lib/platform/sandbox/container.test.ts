import { expect, test } from "vitest";
import { containerArguments } from "./container";

const limits = { cpuSeconds: 60, memoryBytes: 1000, diskBytes: 2000, processes: 30 };
const launch = {
  job: { argv: ["bash", "-c", "npm test"], cwd: "/srv/shop", confinement: { limits } },
  layers: [
    { kind: "bind", path: "/srv/shop", source: "/copies/1", writable: true },
    { kind: "bind", path: '/srv/shop/a,source=/,"b', source: '/copies/1/a,source=/,"b', writable: false },
    { kind: "mask", path: "/srv/shop/keys", isFolder: true },
    { kind: "mask", path: "/srv/shop/.env", isFolder: false },
  ],
  variables: { HOME: "/home/sandbox" },
  scratch: "/scratch",
};
const argumentsFor = (kind, user = "1000:1000") =>
  containerArguments({ kind, program: kind, image: "tools:1", user }, launch, "remit-1");

test("a container has no network or privilege, and the plan's limits", () => {
  const all = argumentsFor("docker");
  expect(all.slice(0, all.indexOf("--"))).toEqual(
    expect.arrayContaining([
      ...[
        "--network=none",
        "--read-only",
        "--cap-drop=ALL",
        "--security-opt=no-new-privileges",
        "--pull=never",
      ],
      ...["--user=1000:1000", "--memory=1000", "--pids-limit=30", "--ulimit=cpu=60", "--ulimit=fsize=2000"],
      ...["--env=HOME=/home/sandbox", "--workdir=/srv/shop"],
    ]),
  );
  expect([all[all.indexOf("--") + 1], ...all.slice(-3)]).toEqual(["tools:1", "bash", "-c", "npm test"]);
});

test("its mounts keep their order, and a file's name cannot add an option", () => {
  expect(argumentsFor("docker").filter((word) => word.startsWith("--mount"))).toEqual([
    '--mount=type=bind,"source=/copies/1","target=/srv/shop"',
    '--mount=type=bind,"source=/copies/1/a,source=/,""b","target=/srv/shop/a,source=/,""b",readonly',
    '--mount=type=tmpfs,"target=/srv/shop/keys",readonly',
    '--mount=type=bind,"source=/scratch/closed","target=/srv/shop/.env",readonly',
  ]);
});

test("only rootless Podman is told to keep the user's id", () => {
  const keeps = (...given) => argumentsFor(...given).includes("--userns=keep-id");
  expect([keeps("podman"), keeps("podman", "0:0"), keeps("docker")]).toEqual([true, false, false]);
});
