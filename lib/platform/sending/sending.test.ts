import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { startService } from "@/tests/support/loopback-service";
import { startMailServer } from "@/tests/support/mail-server";
import { readConfig } from "../config";
import { postJson } from "./post-json";
import { sendMail } from "./send-mail";

const stopping = new AbortController().signal;
const PATIENT = { seconds: 30, stopping };
const HASTY = { seconds: 0.05, stopping };
const MAIL = { id: "one", to: "ops@example.com", subject: "Hello", text: "Hello" };

const smtpOf = (url, from = "remit@example.com") =>
  readConfig({ REMIT_SMTP_URL: url, REMIT_SMTP_FROM: from }).smtp;
const failureOf = (sending) =>
  sending.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe("a webhook", () => {
  async function failureFor(answer, limits = PATIENT) {
    const { url, seen } = await startService(answer);
    const { message, advice } = await failureOf(postJson({ url: `${url}/very_secret`, body: "{}" }, limits));
    return { message, ...advice, requests: seen.length };
  }

  test("follows no redirect", async () => {
    expect(await failureFor((response) => response.writeHead(307, { location: "/elsewhere" }).end())).toEqual(
      {
        message: "The receiver answered 307, a redirect, which Remit does not follow.",
        requests: 1,
      },
    );
  });

  test.each([
    [
      410,
      {},
      "channel_is_archived",
      { message: "The receiver answered 410 (channel_is_archived).", permanent: true },
    ],
    [404, {}, "very_secret", { message: "The receiver answered 404.", permanent: false }],
    [
      429,
      { "retry-after": "90" },
      "<p>Slow down</p>",
      { message: "The receiver answered 429.", retryAfterSeconds: 90 },
    ],
  ])("reads a %i for its advice, and repeats nothing secret", async (status, headers, body, failure) => {
    expect(await failureFor((response) => response.writeHead(status, headers).end(body))).toMatchObject(
      failure,
    );
  });

  test("stops reading an endless answer, and waiting for a missing one", async () => {
    const endless = await failureFor((response) => response.writeHead(500).write("x".repeat(100_000)));
    expect(endless.message).toBe("The receiver answered 500.");
    expect((await failureFor(() => {}, HASTY)).message).toBe("No answer came within 0.05 s.");
  });

  test("names a fault of the connection, and not its address", async () => {
    const { url } = await startService((response) => response.destroy());
    const messageFor = async (to) => (await failureOf(postJson({ url: to, body: "{}" }, PATIENT))).message;
    expect(await messageFor(url)).toBe("The receiver closed the connection without an answer.");
    expect(await messageFor(url.replace("http", "https"))).toBe(
      "The receiver does not speak TLS on that port.",
    );
  });
});

describe("mail", () => {
  test.each([
    ["smtp://me:word@mail.invalid", { port: 587, security: "starttls", auth: { user: "me", pass: "word" } }],
    ["smtp://me:word@127.0.0.1.mail.invalid", { security: "starttls" }],
    ["smtps://me%40x:w%2F@mail.invalid/", { port: 465, security: "tls", auth: { user: "me@x", pass: "w/" } }],
    ["smtp://mail.invalid:25", { port: 25, security: "offered", auth: undefined }],
    ["smtp://me:word@[::1]:25", { host: "::1", security: "none" }],
  ])("reads %s", (url, settings) => {
    expect(smtpOf(url)).toMatchObject({ ...settings, from: { name: "Remit", address: "remit@example.com" } });
  });

  test.each([
    ["mail.invalid:25", undefined, "REMIT_SMTP_URL must be smtp://"],
    ["smtp://me:word@mail.invalid?ignoreTLS=true", undefined, "REMIT_SMTP_URL must be smtp://"],
    ["smtp://me:100%@mail.invalid", undefined, "percent-encoded"],
    ["smtp://mail.invalid", "", "REMIT_SMTP_FROM must be set when REMIT_SMTP_URL is."],
    ["smtp://mail.invalid", "a@example.com, b@example.com", "REMIT_SMTP_FROM must be an email address"],
  ])("refuses %s from %s", (url, from, message) => {
    expect(() => smtpOf(url, from)).toThrow(message);
  });

  test.each([
    ["has no TLS", "smtp", { disabledCommands: ["STARTTLS"] }, /would not start TLS/],
    ["upgrades with a certificate that is not trusted", "smtp", {}, /certificate/],
    ["starts with a certificate that is not trusted", "smtps", { secure: true }, /certificate/],
  ])("gives nothing to a distant server that %s", async (_how, scheme, options, cause) => {
    const { port, logins, inbox } = await startMailServer(options);
    const asIfDistant = { ...smtpOf(`${scheme}://me:word@mail.invalid`), host: "127.0.0.1", port };
    expect((await failureOf(sendMail(asIfDistant, MAIL, PATIENT))).message).toMatch(cause);
    expect([logins, inbox]).toEqual([[], []]);
  });

  test("does not repeat a refused password", async () => {
    const { port } = await startMailServer({
      onAuth: ({ password }, _session, done) => done(new Error(password)),
    });
    expect(
      (await failureOf(sendMail(smtpOf(`smtp://me:tulip@127.0.0.1:${port}`), MAIL, PATIENT))).message,
    ).toBe("The mail server refused the user and password in REMIT_SMTP_URL.");
  });

  test("hangs up on a server that never greets", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const stop = new AbortController();
    const settings = smtpOf(`smtp://127.0.0.1:${server.address().port}`);
    const failure = failureOf(sendMail(settings, MAIL, { seconds: 30, stopping: stop.signal }));
    const [socket] = await once(server, "connection");
    stop.abort();
    await once(socket.resume(), "close");
    expect((await failure).message).toBe("Remit was shutting down.");
  });
});
