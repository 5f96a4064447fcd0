-- AlterTable
ALTER TABLE "Agent" ADD COLUMN     "rulesDigest" TEXT;

-- AlterTable
ALTER TABLE "AgentSession" ADD COLUMN     "rulesDigest" TEXT;

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "scanId" TEXT;

-- CreateTable
CREATE TABLE "PastTerms" (
    "stamp" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "structured" TEXT NOT NULL,
    "grants" TEXT NOT NULL,

    CONSTRAINT "PastTerms_pkey" PRIMARY KEY ("stamp")
);

-- CreateTable
CREATE TABLE "WorldModelChange" (
    "id" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "changeType" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "requesterId" TEXT NOT NULL,
    "baseNumber" INTEGER NOT NULL,
    "request" TEXT NOT NULL,
    "draft" TEXT NOT NULL,
    "difference" TEXT NOT NULL,
    "reports" TEXT NOT NULL,
    "approvalId" TEXT,
    "backTestId" TEXT NOT NULL,
    "topic" TEXT,
    "newNumber" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "closedAt" TIMESTAMPTZ(3),

    CONSTRAINT "WorldModelChange_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Snapshot" (
    "id" TEXT NOT NULL,
    "modelNumber" INTEGER NOT NULL,
    "yamlHash" TEXT NOT NULL,
    "changeId" TEXT NOT NULL,
    "metadata" TEXT NOT NULL,
    "testedAt" TIMESTAMPTZ(3) NOT NULL,
    "testFault" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BackTest" (
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "requesterId" TEXT NOT NULL,
    "baseNumber" INTEGER NOT NULL,
    "draftHash" TEXT NOT NULL,
    "draft" TEXT,
    "days" INTEGER NOT NULL,
    "attached" BOOLEAN NOT NULL,
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER NOT NULL DEFAULT 0,
    "report" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "BackTest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Scan" (
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "requesterId" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "report" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Scan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attestation" (
    "id" TEXT NOT NULL,
    "invariantId" TEXT NOT NULL,
    "wordingHash" TEXT NOT NULL,
    "attesterId" TEXT NOT NULL,
    "evidence" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Attestation_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "PastTerms_intentId_idx" ON "PastTerms"("intentId");

-- CreateIndex
CREATE UNIQUE INDEX "WorldModelChange_ref_key" ON "WorldModelChange"("ref");

-- CreateIndex
CREATE UNIQUE INDEX "WorldModelChange_approvalId_key" ON "WorldModelChange"("approvalId");

-- CreateIndex
CREATE UNIQUE INDEX "WorldModelChange_newNumber_key" ON "WorldModelChange"("newNumber");

-- CreateIndex
CREATE INDEX "WorldModelChange_status_id_idx" ON "WorldModelChange"("status", "id");

-- CreateIndex
CREATE INDEX "WorldModelChange_topic_id_idx" ON "WorldModelChange"("topic", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Snapshot_modelNumber_key" ON "Snapshot"("modelNumber");

-- CreateIndex
CREATE INDEX "Attestation_invariantId_id_idx" ON "Attestation"("invariantId", "id");
