-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "planId" TEXT;

-- AlterTable
ALTER TABLE "Intent" ADD COLUMN     "roles" TEXT;

-- CreateTable
CREATE TABLE "Plan" (
    "id" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "runbook" TEXT,
    "design" TEXT,
    "state" TEXT NOT NULL,
    "approvalId" TEXT,
    "seal" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Plan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PlanStep" (
    "planId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "risky" INTEGER NOT NULL,
    "unmet" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "since" BIGINT NOT NULL,
    "outline" TEXT NOT NULL,
    "shown" TEXT NOT NULL,
    "sealed" TEXT,
    "state" TEXT NOT NULL,

    CONSTRAINT "PlanStep_pkey" PRIMARY KEY ("planId","position")
);

-- CreateTable
CREATE TABLE "StepAction" (
    "actionId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "part" TEXT NOT NULL,
    "ending" TEXT,

    CONSTRAINT "StepAction_pkey" PRIMARY KEY ("actionId")
);

-- CreateTable
CREATE TABLE "Lease" (
    "holder" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "planId" TEXT,
    "token" BIGINT NOT NULL,
    "resources" TEXT NOT NULL,
    "expiresAt" BIGINT NOT NULL,

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("holder")
);

-- CreateTable
CREATE TABLE "Handoff" (
    "id" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "position" INTEGER,
    "kind" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "outcome" TEXT,
    "delivery" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "closedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Handoff_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Endpoint" (
    "agentId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Endpoint_pkey" PRIMARY KEY ("agentId")
);

-- CreateTable
CREATE TABLE "Runbook" (
    "name" TEXT NOT NULL,
    "yaml" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Runbook_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE UNIQUE INDEX "Plan_approvalId_key" ON "Plan"("approvalId");

-- CreateIndex
CREATE INDEX "Plan_intentId_id_idx" ON "Plan"("intentId", "id");

-- CreateIndex
CREATE INDEX "Plan_status_id_idx" ON "Plan"("status", "id");

-- CreateIndex
CREATE INDEX "PlanStep_status_planId_risky_position_idx" ON "PlanStep"("status", "planId", "risky", "position");

-- CreateIndex
CREATE INDEX "StepAction_planId_position_idx" ON "StepAction"("planId", "position");

-- CreateIndex
CREATE INDEX "Handoff_agentId_state_idx" ON "Handoff"("agentId", "state");

-- CreateIndex
CREATE INDEX "Handoff_planId_idx" ON "Handoff"("planId");

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_intentId_fkey" FOREIGN KEY ("intentId") REFERENCES "Intent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
