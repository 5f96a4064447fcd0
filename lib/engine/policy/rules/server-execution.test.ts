import { describe, expect, it } from "vitest";
import type { Action } from "../../action";
import { call, file, grant, judged, ruling, WORKSPACE } from "../scenario.test-support";

const execution = {
  roots: [WORKSPACE, "/srv/other"],
  sandboxed: true,
  privateHosts: ["intranet.example.com"],
};
const action: Action = { type: "file_write", parameters: { path: "a" } };
const OUTSIDE = "deny execution.outside_roots";

describe("what the server performs", () => {
  it("asks before an unsandboxed command, in shadow mode too", () => {
    const scenario = { execution: { ...execution, sandboxed: false }, mode: "shadow" } as const;
    expect(judged([], scenario)).toMatchObject({ decision: "ask", riskLevel: "medium" });
    expect(ruling([], { ...scenario, approved: true })).toBe("allow execution.unsandboxed");
    expect(ruling(file("write", "a"), { ...scenario, action })).toBe("allow");
  });

  it.each(["localhost", "10.0.0.1", "::1", "fd12::1", "::ffff:c0a8:1", "100.64.0.1", "intranet.example.com"])(
    "asks before calling %s, even when it is granted",
    (host) => {
      const grants = [grant("network", ["read"], host)];
      expect(ruling(call("read", host), { execution, grants })).toBe("ask execution.private_address");
    },
  );

  it("calls public addresses", () => {
    expect(ruling([call("read", "example.com"), call("read", "93.184.216.34")], { execution })).toBe("allow");
  });

  it("acts in another root once approved", () => {
    expect(judged(file("write", "/srv/other/a"), { execution, action }).decision).toBe("ask");
    expect(judged(file("write", "/srv/other/a"), { execution, action, approved: true }).decision).toBe(
      "allow",
    );
  });

  it("never acts outside the roots", () => {
    expect(judged(file("write", "/srv/else/a"), { execution, action }).decision).toBe("ask");
    expect(ruling(file("write", "/srv/else/a"), { execution, action, approved: true })).toBe(OUTSIDE);
    expect(ruling(file("write", "/tmp/a"), { execution, action })).toBe(OUTSIDE);
  });

  it("lets a command use the temp folders and read the system's, but not start elsewhere", () => {
    const inFolder = (cwd: string): Action => ({
      type: "command_execution",
      parameters: { command: "ls", cwd },
    });
    expect(ruling([file("write", "/tmp/a"), file("read", "/usr/bin/env")], { execution })).toBe("allow");
    for (const cwd of ["src", "/tmp/a"])
      expect(ruling([], { execution, action: inFolder(cwd) })).toBe("allow");
    for (const cwd of ["..", "~"]) expect(ruling([], { execution, action: inFolder(cwd) })).toBe(OUTSIDE);
    expect(ruling([], { execution: { ...execution, cwd: "/etc" }, action: inFolder("link") })).toBe(OUTSIDE);
  });
});
