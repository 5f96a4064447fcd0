import fc from "fast-check";
import { expect, test } from "vitest";
import { inertText } from "./inert-text";
import { NOTIFICATION_LIMITS } from "./limits";
import { approvalMessage } from "./message";
import { mailPayload, slackPayload, webhookPayload } from "./payloads";

const SEEDED = { seed: 20260304, numRuns: 400 };
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

const PIECES = [
  ..."<>@#&*_~`|[]()!:/\\.;-\r\n\t ",
  ...[
    "<!channel>",
    "<@U123>",
    "<#C1|x>",
    "<!subteam^S1>",
    "@here",
    "@everyone",
    "&lt;",
    "&#64;",
    ":fire:",
    ":)",
  ],
  ...[
    "https://",
    "mailto:",
    "www.",
    "example",
    ".com",
    "。com",
    "10.0.0.1",
    "](",
    "[redacted]",
    "```",
    "||",
    "__",
  ],
  ...[
    "<img src=x>",
    "\r\nBcc: a@example.com",
    "\r\n.\r\n",
    "=?utf-8?q?x?=",
    "\u202e",
    "\u2066",
    "\u200b",
    "\u0085",
  ],
  ...["\u2028", "\u001b[2J", "\u{e0041}", "\ud83d", "\u0301\u0301", ` ${TOKEN} `, "x".repeat(240)],
];
const hostile = fc
  .array(
    fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom(...PIECES) },
      fc.string({ unit: "binary", maxLength: 3 }),
    ),
    {
      maxLength: 25,
      size: "max",
    },
  )
  .map((pieces) => pieces.join(""));

/** What receivers act on, written as they would look for it. */
const ACTIVE = {
  "a control sequence, tag or quotation": /[<>]/,
  "an entity": /&#?\w+;/,
  "a mention, address or channel": /[@#]/,
  "a scheme, emoji or smiley": /:\S/,
  "a host": /[\p{L}\p{N}][.。．｡][\p{L}\p{N}]/u,
  "a network path": /\\\\/,
  emphasis: /[*~`]|\|\||(?:^|[^a-z\d])_|_(?:$|[^a-z\d])/i,
  "a Markdown link": /\[[^\]]*\][([]/,
  "a new line or a hidden character": /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u,
  "a secret": /ghp.a1B2/,
};

test("no text can mention, link, format or hide anything", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const inert = inertText(text);
      expect(Object.keys(ACTIVE).filter((name) => ACTIVE[name].test(inert))).toEqual([]);
      expect(inert.length).toBeLessThanOrEqual(NOTIFICATION_LIMITS.messageFieldChars);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test.each([
  [
    "git push --force origin fix/login_page && npm test | tail",
    "git push --force origin fix/login_page && npm test | tail",
  ],
  ["cd build\r\n  rm -rf *.log > /dev/null", "cd build ⏎ rm -rf ∗․log › /dev/null"],
  ["Überprüfe die Tests: 修正して", "Überprüfe die Tests: 修正して"],
])("%j stays readable", (text, shown) => {
  expect(inertText(text)).toBe(shown);
});

test("a long command keeps its end", () => {
  expect(inertText(`echo ${"a ".repeat(100_000)}&& git push`)).toMatch(/^echo a .* … .* && git push$/);
});

const SUBJECTS = {
  action: (text) => ({
    action: { type: "command_execution", description: text, parameters: { command: text } },
    reasons: [{ rule: "any", message: text }],
    workspace: text,
  }),
  intent: (text) => ({
    opening: true,
    structured: { what: text, permissions: [{ resource: "network", actions: ["read"], scope: [text] }] },
    lifts: [{ description: text }],
    workspace: text,
  }),
  agent: (text) => ({ setup: { location: "local", mode: "shadow", workspaces: [text] } }),
};

function payloadsFor(kind, text) {
  const approval = {
    id: "p",
    riskLevel: "high",
    expiresAt: new Date(0),
    agent: { name: text },
    team: { name: text },
    subject: { kind, ...SUBJECTS[kind](text) },
  };
  const message = approvalMessage(approval, {
    escalated: false,
    publicUrl: "https://remit.example",
    intentRef: "INT-1",
  });
  return {
    slack: slackPayload(message),
    webhook: webhookPayload(message, new Date(0)),
    mail: mailPayload(message),
  };
}

test("in every payload, what anyone typed changes only the plain details, one line each", () => {
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(SUBJECTS)), hostile, (kind, text) => {
      const [plain, made] = [payloadsFor(kind, "x"), payloadsFor(kind, `x${text}`)];
      const { details } = made.webhook.data;
      for (const { text } of details)
        expect(Object.keys(ACTIVE).filter((name) => ACTIVE[name].test(text))).toEqual([]);

      const linesOf = (shown) => shown.map(({ label, text }) => `${label}: ${text}`).join("\n");
      const swapped = (within) => within.replace(linesOf(plain.webhook.data.details), () => linesOf(details));
      const block = plain.slack.blocks[1].text;
      expect(block).toMatchObject({ type: "plain_text", emoji: false });
      expect(swapped(block.text).length).toBeLessThanOrEqual(3000);
      block.text = swapped(block.text);
      plain.mail.text = swapped(plain.mail.text);
      plain.webhook.data.details = details;
      expect(made).toEqual(plain);
    }),
    { ...SEEDED, examples: Object.keys(SUBJECTS).map((kind) => [kind, "long ".repeat(1000)]) },
  );
});
