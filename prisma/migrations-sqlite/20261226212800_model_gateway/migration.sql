-- AlterTable
ALTER TABLE "Trail" ADD COLUMN "block" TEXT;

-- CreateTable
CREATE TABLE "ModelRequest" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agentId" TEXT NOT NULL,
    "agentSessionId" TEXT NOT NULL,
    "intentId" TEXT,
    "subagent" TEXT,
    "api" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "rule" TEXT,
    "message" TEXT,
    "startedAt" BIGINT NOT NULL,
    "durationMs" INTEGER,
    "status" INTEGER,
    "reservedTokens" BIGINT NOT NULL,
    "reservedNanoUsd" BIGINT,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "cacheReadTokens" INTEGER,
    "cacheWriteTokens" INTEGER,
    "nanoUsd" BIGINT
);

-- CreateTable
CREATE TABLE "ModelContent" (
    "requestId" TEXT NOT NULL PRIMARY KEY,
    "sealed" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "GatewaySession" (
    "agentSessionId" TEXT NOT NULL PRIMARY KEY,
    "state" TEXT NOT NULL,
    "block" TEXT,
    "running" INTEGER NOT NULL,
    CONSTRAINT "GatewaySession_agentSessionId_fkey" FOREIGN KEY ("agentSessionId") REFERENCES "AgentSession" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "GatewayDay" (
    "day" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,

    PRIMARY KEY ("day", "agentId")
);

-- CreateTable
CREATE TABLE "ResponseChain" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "state" TEXT NOT NULL,
    "writtenAt" BIGINT NOT NULL
);

-- CreateIndex
CREATE INDEX "ModelRequest_agentSessionId_id_idx" ON "ModelRequest"("agentSessionId", "id");
