-- AlterTable
ALTER TABLE "AgentSession" ADD COLUMN "haltAnomalyId" TEXT;

-- AlterTable
ALTER TABLE "Channel" ADD COLUMN "onAnomaly" BOOLEAN;

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN "anomalyId" TEXT;

-- CreateTable
CREATE TABLE "Anomaly" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "detector" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "response" TEXT NOT NULL,
    "sentence" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "agentSessionId" TEXT NOT NULL,
    "intentId" TEXT,
    "actionId" TEXT,
    "times" INTEGER NOT NULL,
    "lastSeq" BIGINT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "lastAt" DATETIME NOT NULL,
    "review" TEXT,
    "reviewedBy" TEXT,
    "reviewedAt" DATETIME,
    "reason" TEXT,
    CONSTRAINT "Anomaly_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Restraint" (
    "agentSessionId" TEXT NOT NULL,
    "response" TEXT NOT NULL,
    "anomalyId" TEXT NOT NULL,
    "until" DATETIME NOT NULL,

    PRIMARY KEY ("agentSessionId", "response")
);

-- CreateTable
CREATE TABLE "Series" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agentId" TEXT NOT NULL,
    "metric" TEXT NOT NULL,
    "activity" TEXT NOT NULL,
    "lastAt" BIGINT NOT NULL,
    "flaggedAt" BIGINT NOT NULL,
    CONSTRAINT "Series_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Reading" (
    "seriesId" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "at" BIGINT NOT NULL,
    "value" REAL NOT NULL,
    "low" REAL,
    "usual" REAL,
    "high" REAL,
    "agentSessionId" TEXT NOT NULL,
    "intentId" TEXT,
    "actionId" TEXT,
    "anomalyId" TEXT,
    "excluded" INTEGER NOT NULL,

    PRIMARY KEY ("seriesId", "seq")
);

-- CreateTable
CREATE TABLE "DetectorState" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "writtenAt" BIGINT NOT NULL,
    "state" TEXT NOT NULL
);

-- CreateIndex
CREATE INDEX "Anomaly_agentSessionId_id_idx" ON "Anomaly"("agentSessionId", "id");

-- CreateIndex
CREATE INDEX "Anomaly_lastAt_idx" ON "Anomaly"("lastAt");

-- CreateIndex
CREATE INDEX "Series_agentId_idx" ON "Series"("agentId");
