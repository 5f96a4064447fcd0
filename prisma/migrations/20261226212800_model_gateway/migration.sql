-- AlterTable
ALTER TABLE "Trail" ADD COLUMN "block" TEXT;

-- CreateTable
CREATE TABLE "ModelRequest" (
    "id" TEXT NOT NULL,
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
    "nanoUsd" BIGINT,

    CONSTRAINT "ModelRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelContent" (
    "requestId" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "ModelContent_pkey" PRIMARY KEY ("requestId")
);

-- CreateTable
CREATE TABLE "GatewaySession" (
    "agentSessionId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "block" TEXT,
    "running" INTEGER NOT NULL,

    CONSTRAINT "GatewaySession_pkey" PRIMARY KEY ("agentSessionId")
);

-- CreateTable
CREATE TABLE "GatewayDay" (
    "day" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "GatewayDay_pkey" PRIMARY KEY ("day","agentId")
);

-- CreateTable
CREATE TABLE "ResponseChain" (
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "writtenAt" BIGINT NOT NULL,

    CONSTRAINT "ResponseChain_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "ModelRequest_agentSessionId_id_idx" ON "ModelRequest"("agentSessionId", "id");

-- AddForeignKey
ALTER TABLE "GatewaySession" ADD CONSTRAINT "GatewaySession_agentSessionId_fkey" FOREIGN KEY ("agentSessionId") REFERENCES "AgentSession"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
