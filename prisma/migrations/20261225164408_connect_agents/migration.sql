-- AlterTable
ALTER TABLE "Agent" ADD COLUMN     "client" TEXT,
ADD COLUMN     "machine" TEXT,
ADD COLUMN     "trustPromptsAt" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "ToolCall" (
    "actionId" TEXT NOT NULL,
    "agentSessionId" TEXT NOT NULL,
    "callId" TEXT,
    "fingerprint" TEXT NOT NULL,

    CONSTRAINT "ToolCall_pkey" PRIMARY KEY ("actionId")
);

-- CreateTable
CREATE TABLE "Subagent" (
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "agentSessionId" TEXT NOT NULL,

    CONSTRAINT "Subagent_pkey" PRIMARY KEY ("agentId","name")
);

-- CreateTable
CREATE TABLE "Waiter" (
    "actionId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Waiter_pkey" PRIMARY KEY ("actionId","name")
);

-- CreateTable
CREATE TABLE "Pause" (
    "scope" TEXT NOT NULL,
    "pausedBy" TEXT NOT NULL,
    "reason" TEXT,
    "pausedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Pause_pkey" PRIMARY KEY ("scope")
);

-- CreateTable
CREATE TABLE "TerminalSignIn" (
    "code" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "confirmedBy" TEXT,
    "agentId" TEXT,
    "refusedAt" TIMESTAMPTZ(3),

    CONSTRAINT "TerminalSignIn_pkey" PRIMARY KEY ("code")
);

-- CreateIndex
CREATE INDEX "ToolCall_agentSessionId_fingerprint_idx" ON "ToolCall"("agentSessionId", "fingerprint");

-- CreateIndex
CREATE UNIQUE INDEX "TerminalSignIn_hash_key" ON "TerminalSignIn"("hash");
