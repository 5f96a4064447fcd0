import { homedir } from "node:os";
import { expect, test } from "vitest";
import { readConfig } from "./config";

test("the defaults are loopback and the user's data folder, and DATABASE_URL is ignored", () => {
  const config = readConfig({ DATABASE_URL: "postgres://other/application", REMIT_DATA_DIR: "" });
  expect(config).toMatchObject({ host: "127.0.0.1", port: 7340, adminToken: undefined });
  expect(config.dataDir).toMatch(/^\/.*\/remit$/);
  expect(config.dataDir.startsWith(process.cwd())).toBe(false);
});

test("settings are read as people write them in an env file", () => {
  expect(
    readConfig({
      REMIT_DATA_DIR: "~/remit data/\r",
      REMIT_ADMIN_TOKEN: ` ${"x".repeat(32)}\r`,
      REMIT_PUBLIC_URL: "https://Remit.Example/",
      REMIT_ALLOWED_HOSTS: "One.example, two.example",
    }),
  ).toMatchObject({
    dataDir: `${homedir()}/remit data`,
    adminToken: "x".repeat(32),
    publicUrl: "https://remit.example",
    allowedHosts: ["one.example", "two.example"],
  });
});

test.each([
  [{ REMIT_ADMIN_TOKEN: "short" }, {}, "REMIT_ADMIN_TOKEN must be at least 32 characters long."],
  [{ REMIT_PUBLIC_URL: "remit.example" }, {}, "REMIT_PUBLIC_URL must be an http or https URL."],
  [{ REMIT_EXTRACTOR_MODELS: "llama3" }, {}, expect.stringContaining("must list entries such as")],
  [
    { REMIT_UPSTREAM_OPENAI: "https://me:secret@example.com" },
    {},
    expect.stringContaining("must not hold a password"),
  ],
  [{ REMIT_SANDBOX: "yes" }, {}, "REMIT_SANDBOX must be auto, bubblewrap, docker, podman or off."],
  [{ REMIT_SANDBOX: "podman" }, {}, "REMIT_SANDBOX_IMAGE must be set when REMIT_SANDBOX is podman."],
  [{ REMIT_SANDBOX_IMAGE: "--privileged" }, {}, "REMIT_SANDBOX_IMAGE must be the name of a container image."],
  [{}, { port: "80a" }, "--port must be a number from 0 to 65535."],
  [{}, { port: "65536" }, "--port must be a number from 0 to 65535."],
])("%j %j is bad usage", (env, flags, message) => {
  expect(() => readConfig(env, flags)).toThrow(expect.objectContaining({ message, exitCode: 2 }));
});
