-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN "planId" TEXT;

-- AlterTable
ALTER TABLE "Intent" ADD COLUMN "roles" TEXT;

-- CreateTable
CREATE TABLE "Plan" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "runbook" TEXT,
    "design" TEXT,
    "state" TEXT NOT NULL,
    "approvalId" TEXT,
    "seal" TEXT,
    "createdAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    CONSTRAINT "Plan_intentId_fkey" FOREIGN KEY ("intentId") REFERENCES "Intent" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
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

    PRIMARY KEY ("planId", "position")
);

-- CreateTable
CREATE TABLE "StepAction" (
    "actionId" TEXT NOT NULL PRIMARY KEY,
    "planId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "part" TEXT NOT NULL,
    "ending" TEXT
);

-- CreateTable
CREATE TABLE "Lease" (
    "holder" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "planId" TEXT,
    "token" BIGINT NOT NULL,
    "resources" TEXT NOT NULL,
    "expiresAt" BIGINT NOT NULL
);

-- CreateTable
CREATE TABLE "Handoff" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "planId" TEXT NOT NULL,
    "position" INTEGER,
    "kind" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "outcome" TEXT,
    "delivery" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    "closedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Endpoint" (
    "agentId" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Runbook" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "yaml" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL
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
