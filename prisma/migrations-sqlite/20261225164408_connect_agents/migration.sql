-- AlterTable
ALTER TABLE "Agent" ADD COLUMN "client" TEXT;
ALTER TABLE "Agent" ADD COLUMN "machine" TEXT;
ALTER TABLE "Agent" ADD COLUMN "trustPromptsAt" DATETIME;

-- CreateTable
CREATE TABLE "ToolCall" (
    "actionId" TEXT NOT NULL PRIMARY KEY,
    "agentSessionId" TEXT NOT NULL,
    "callId" TEXT,
    "fingerprint" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Subagent" (
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "agentSessionId" TEXT NOT NULL,

    PRIMARY KEY ("agentId", "name")
);

-- CreateTable
CREATE TABLE "Waiter" (
    "actionId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "until" DATETIME NOT NULL,

    PRIMARY KEY ("actionId", "name")
);

-- CreateTable
CREATE TABLE "Pause" (
    "scope" TEXT NOT NULL PRIMARY KEY,
    "pausedBy" TEXT NOT NULL,
    "reason" TEXT,
    "pausedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "TerminalSignIn" (
    "code" TEXT NOT NULL PRIMARY KEY,
    "hash" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    "confirmedBy" TEXT,
    "agentId" TEXT,
    "refusedAt" DATETIME
);

-- CreateIndex
CREATE INDEX "ToolCall_agentSessionId_fingerprint_idx" ON "ToolCall"("agentSessionId", "fingerprint");

-- CreateIndex
CREATE UNIQUE INDEX "TerminalSignIn_hash_key" ON "TerminalSignIn"("hash");
