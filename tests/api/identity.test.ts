import { describe, expect, test } from "vitest";
import { ATTEMPT_LIMITS } from "@/lib/features/identity/attempts";
import { findUsableCredential } from "@/lib/features/identity/credentials";
import { acceptInvitation } from "@/lib/features/identity/one-time-links";
import { signInWithPassword, signInWithToken, signOut } from "@/lib/features/identity/sign-in";
import { command } from "../support/actions";
import { problem, startInstallation } from "../support/installation";

const PASSWORD = "crème brûlée for all";
const tokenOf = (link) => new URL(link).searchParams.get("token");

async function withOperator() {
  const remit = await startInstallation();
  const { services } = remit;
  const operator = await remit.addPerson("operator");
  await acceptInvitation(services(), { token: tokenOf(operator.invitationUrl), password: PASSWORD });
  const signIn = (password = PASSWORD, email = operator.email) =>
    signInWithPassword(services(), { email, password }, "192.0.2.1");
  const isOpen = async (session) =>
    (await findUsableCredential(services().db, services().now(), session, ["session"])) !== null;
  return { ...remit, operator, signIn, isOpen };
}

describe("tokens and keys", () => {
  test("stop working the moment that they are revoked", async () => {
    const { agent, owner, as } = await startInstallation();
    const intent = await agent.open("Fix the build");
    await agent.act(intent, command("ls"));
    const spare = await owner.ok.post(`/agents/${agent.id}/keys`);
    await owner.ok.post(`/credentials/${agent.keys[0].id}/revoke`);
    expect(await agent.post(`/intents/${intent.id}/actions`, command("ls"))).toMatchObject({
      status: 401,
      body: { decision: "deny" },
    });
    expect((await as(spare.key).get("/me")).status).toBe(200);

    await owner.ok.post(`/credentials/${owner.tokens[0].id}/revoke`);
    expect((await owner.get("/me")).status).toBe(401);
  });

  test("are revoked only by their holder, the agent's owner or an admin", async () => {
    const { agent, owner, addPerson, admin } = await startInstallation();
    const operator = await addPerson("operator");
    for (const { id } of [agent.keys[0], owner.tokens[0]]) {
      expect((await operator.post(`/credentials/${id}/revoke`)).status).toBe(404);
      expect((await admin.post(`/credentials/${id}/revoke`)).status).toBe(200);
    }
  });

  test("of a disabled person's agents are revoked, and stay so", async () => {
    const { agent, owner, admin } = await startInstallation();
    await admin.ok.patch(`/users/${owner.id}`, { disabled: true });
    expect((await admin.post(`/agents/${agent.id}/keys`)).status).toBe(409);
    await admin.ok.patch(`/users/${owner.id}`, { disabled: false });
    expect([(await owner.get("/me")).status, (await agent.get("/me")).status]).toEqual([401, 401]);
  });

  test("of a disabled agent are revoked, and it takes no new requests", async () => {
    const { agent, admin, workspace } = await startInstallation();
    await admin.ok.patch(`/agents/${agent.id}`, { disabled: true });
    expect((await agent.get("/me")).status).toBe(401);
    expect(await admin.post("/intents", { rawInput: "Fix it", workspace, agentId: agent.id })).toMatchObject(
      problem(409, "wrong_state"),
    );
  });

  test("cannot be replaced by a link or a browser session", async () => {
    const { as, signIn, admin, operator } = await withOperator();
    const { invitationUrl } = await admin.ok.post(`/users/${operator.id}/invitations`);
    for (const secret of [tokenOf(invitationUrl), await signIn()]) {
      expect((await as(secret).get("/me")).status).toBe(401);
    }
  });
});

describe("people", () => {
  test("have one account to an address, however it is typed", async () => {
    const { admin, owner } = await startInstallation();
    const again = { name: "Again", email: ` ${owner.email.toUpperCase()} `, role: "operator" };
    expect(await admin.post("/users", again)).toMatchObject(problem(409, "already_exists"));
  });

  test("have a new role at once, but the last admin stays one", async () => {
    const { admin, owner } = await startInstallation();
    const self = `/users/${(await admin.ok.get("/me")).id}`;
    expect((await admin.patch(self, { role: "auditor" })).status).toBe(409);
    expect((await admin.patch(self, { disabled: true })).status).toBe(409);
    await admin.ok.patch(`/users/${owner.id}`, { role: "auditor" });
    expect((await owner.get("/audit/verify")).status).toBe(200);
  });
});

describe("signing in", () => {
  test("takes the password however its accents were composed, and stores only a scrypt hash", async () => {
    const { signIn, isOpen, operator, sql } = await withOperator();
    expect(await isOpen(await signIn(PASSWORD.normalize("NFD"), ` ${operator.email.toUpperCase()}`))).toBe(
      true,
    );
    const [{ passwordHash }] = sql(`SELECT "passwordHash" FROM "User" WHERE "id" = ?`, operator.id);
    expect(passwordHash).toMatch(/^scrypt\$65536\$8\$/);
  });

  test("is over for a person who was disabled, until they are invited again", async () => {
    const { signIn, admin, operator } = await withOperator();
    for (const disabled of [true, false]) await admin.ok.patch(`/users/${operator.id}`, { disabled });
    await expect(signIn()).rejects.toMatchObject({ code: "unauthenticated" });
  });

  test("says the same of a wrong password and an unknown address", async () => {
    const { signIn } = await withOperator();
    const refusal = "The email address or the password is wrong.";
    await expect(signIn("wrong")).rejects.toThrow(refusal);
    await expect(signIn(PASSWORD, "nobody@example.com")).rejects.toThrow(refusal);
  });

  test("is limited, even for guesses sent at once, across a restart, and only for a while", async () => {
    const { signIn, restart, passSeconds, isOpen } = await withOperator();
    const guesses = await Promise.allSettled(Array.from({ length: 30 }, () => signIn("wrong")));
    expect(guesses.filter(({ reason }) => reason.code === "unauthenticated")).toHaveLength(
      ATTEMPT_LIMITS.perAccount,
    );
    await restart();
    await expect(signIn()).rejects.toMatchObject({ code: "too_many_attempts" });
    passSeconds(ATTEMPT_LIMITS.windowMinutes * 60);
    expect(await isOpen(await signIn())).toBe(true);
  });

  test("with tokens is limited by address", async () => {
    const { services, admin } = await startInstallation();
    const signIn = (token, address) => signInWithToken(services(), { token }, address);
    await Promise.allSettled(
      Array.from({ length: ATTEMPT_LIMITS.perAddress }, () => signIn("wrong", "192.0.2.1")),
    );
    await expect(signIn(admin.secret, "192.0.2.1")).rejects.toMatchObject({ code: "too_many_attempts" });
    await expect(signIn(admin.secret, "192.0.2.2")).resolves.toMatch(/^rmt_s_/);
  });

  test("is not for an agent's key", async () => {
    const { services, agent } = await startInstallation();
    await expect(signInWithToken(services(), { token: agent.secret }, "192.0.2.1")).rejects.toMatchObject({
      code: "unauthenticated",
    });
  });

  test("opens a session that ends at sign-out, a new password, its token's revocation, or in time", async () => {
    const { signIn, isOpen, services, operator, passSeconds } = await withOperator();
    const withToken = () => signInWithToken(services(), { token: operator.secret }, "192.0.2.1");
    const endings = [
      [withToken, (session) => signOut(services(), session)],
      [withToken, () => passSeconds(12 * 3600)],
      [signIn, () => operator.ok.post("/me/password", { currentPassword: PASSWORD, password: PASSWORD })],
      [withToken, () => operator.ok.post(`/credentials/${operator.tokens[0].id}/revoke`)],
    ];
    for (const [open, end] of endings) {
      const session = await open();
      expect(await isOpen(session)).toBe(true);
      await end(session);
      expect(await isOpen(session)).toBe(false);
    }
  });

  test("needs the current password to set a new one", async () => {
    const { operator } = await withOperator();
    expect((await operator.post("/me/password", { password: "something else entirely" })).body.detail).toBe(
      "currentPassword is wrong.",
    );
  });
});

test("an invitation works once, not after a newer one, and not after a week", async () => {
  const { admin, owner, services, passSeconds } = await startInstallation();
  const accept = ({ invitationUrl }) =>
    acceptInvitation(services(), { token: tokenOf(invitationUrl), password: PASSWORD });
  const invite = () => admin.ok.post(`/users/${owner.id}/invitations`);
  const refused = { code: "rejected_link" };

  const newer = await invite();
  await expect(accept(owner)).rejects.toMatchObject(refused);
  const twice = await Promise.allSettled([accept(newer), accept(newer)]);
  expect(twice.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const late = await invite();
  passSeconds(7 * 86_400);
  await expect(accept(late)).rejects.toMatchObject(refused);
});
