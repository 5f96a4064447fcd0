-- AlterTable
ALTER TABLE "AgentSession" ADD COLUMN     "haltAnomalyId" TEXT;

-- AlterTable
ALTER TABLE "Channel" ADD COLUMN     "onAnomaly" BOOLEAN;

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "anomalyId" TEXT;

-- CreateTable
CREATE TABLE "Anomaly" (
    "id" TEXT NOT NULL,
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
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "lastAt" TIMESTAMPTZ(3) NOT NULL,
    "review" TEXT,
    "reviewedBy" TEXT,
    "reviewedAt" TIMESTAMPTZ(3),
    "reason" TEXT,

    CONSTRAINT "Anomaly_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Restraint" (
    "agentSessionId" TEXT NOT NULL,
    "response" TEXT NOT NULL,
    "anomalyId" TEXT NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Restraint_pkey" PRIMARY KEY ("agentSessionId","response")
);

-- CreateTable
CREATE TABLE "Series" (
    "id" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "metric" TEXT NOT NULL,
    "activity" TEXT NOT NULL,
    "lastAt" BIGINT NOT NULL,
    "flaggedAt" BIGINT NOT NULL,

    CONSTRAINT "Series_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Reading" (
    "seriesId" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "at" BIGINT NOT NULL,
    "value" DOUBLE PRECISION NOT NULL,
    "low" DOUBLE PRECISION,
    "usual" DOUBLE PRECISION,
    "high" DOUBLE PRECISION,
    "agentSessionId" TEXT NOT NULL,
    "intentId" TEXT,
    "actionId" TEXT,
    "anomalyId" TEXT,
    "excluded" INTEGER NOT NULL,

    CONSTRAINT "Reading_pkey" PRIMARY KEY ("seriesId","seq")
);

-- CreateTable
CREATE TABLE "DetectorState" (
    "key" TEXT NOT NULL,
    "writtenAt" BIGINT NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "DetectorState_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "Anomaly_agentSessionId_id_idx" ON "Anomaly"("agentSessionId", "id");

-- CreateIndex
CREATE INDEX "Anomaly_lastAt_idx" ON "Anomaly"("lastAt");

-- CreateIndex
CREATE INDEX "Series_agentId_idx" ON "Series"("agentId");

-- AddForeignKey
ALTER TABLE "Anomaly" ADD CONSTRAINT "Anomaly_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Series" ADD CONSTRAINT "Series_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
