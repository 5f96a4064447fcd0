import { homeOf } from "../paths";
import type { Call } from "../shell/call";
import {
  all,
  can,
  nothing,
  opaque,
  readsValuesOf,
  runsOperands,
  when,
  whenOperand,
  writesValuesOf,
  type Behaviour,
  type Program,
} from "./program";

const reveals: Behaviour = (call) => call.can("secret.read", call.name);

const changesStore = whenOperand(
  "delete destroy rm",
  can("infrastructure.destroy"),
  whenOperand("put write set edit create", can("infrastructure.change")),
);

function useStore(call: Call): void {
  if (call.operands[0] !== "run")
    return whenOperand("status whoami version", nothing, all(reveals, changesStore))(call);
  reveals(call);
  call.run(call.operands.slice(call.dashesAt ?? 1));
}

function generateKey(call: Call): void {
  const folder = `${homeOf(call.frame.analysis.place)}/.ssh`;
  if (call.has("-l", "-F")) return;
  if (call.has("-y")) return call.read(call.value("-f") ?? "-");
  call.write(
    call.value("-f") ??
      (call.has("-R") ? `${folder}/known_hosts` : `${folder}/id_${call.value("-t") ?? "ed25519"}`),
  );
}

export const SECRET_STORES: Program[] = [
  {
    names: "security",
    subcommands: {
      "find-generic-password find-internet-password dump-keychain export": reveals,
      "find-identity find-certificate list-keychains": nothing,
    },
    does: can("system.configure", "keychain"),
    examples: { "security find-generic-password -ws npm": "secret.read:security" },
  },
  {
    names: "vault op bw pass gopass secret-tool keyring doppler infisical",
    does: useStore,
    examples: { "vault kv get secret/db": "secret.read:vault", "op run -- rm a": "secret.read:op, delete a" },
  },
  {
    names: "gpg gpg2 sops age",
    does: when(
      "-d --decrypt --export-secret-keys --export-secret-subkeys",
      reveals,
      when("--delete-secret-keys --delete-secret-key", can("system.configure", "keyring"), opaque),
    ),
    examples: { "sops -d secrets.yaml": "secret.read:sops" },
  },
  {
    names: "ssh-keygen",
    valued: "-f -t -b -C -N -R -F",
    does: generateKey,
    examples: { "ssh-keygen -t rsa -N ''": "write ~/.ssh/id_rsa" },
  },
  {
    names: "openssl",
    wholeWords: true,
    valued: "-in -out -key -keyout -inkey",
    does: all(
      whenOperand("x509", (call) => call.showNoContent()),
      readsValuesOf("-in -key -inkey"),
      writesValuesOf("-out -keyout"),
      opaque,
    ),
    examples: { "openssl rsa -in ~/.ssh/id_rsa": "read ~/.ssh/id_rsa, opaque" },
  },
  {
    names: "ssh-add",
    does: when("-D -d", can("system.configure", "SSH agent")),
    examples: { "ssh-add -D": "system.configure:SSH agent", "ssh-add -l": "" },
  },
  {
    names: "aws-vault",
    subcommands: {
      exec: {
        stopsAtOperand: true,
        does: all((call) => call.setEnvironment(`AWS_PROFILE=${call.operands[0] ?? ""}`), runsOperands(1)),
      },
      "export login": reveals,
    },
    examples: { "aws-vault exec prod -- aws s3 rb s3://a": "infrastructure.destroy@production" },
  },
];
