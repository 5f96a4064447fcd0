-- AlterTable
ALTER TABLE "Channel" ADD COLUMN "onRollback" BOOLEAN;

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN "rollbackId" TEXT;

-- AlterTable
ALTER TABLE "Intent" ADD COLUMN "byHooks" BOOLEAN;
ALTER TABLE "Intent" ADD COLUMN "changedFiles" INTEGER;
ALTER TABLE "Intent" ADD COLUMN "checks" TEXT;
ALTER TABLE "Intent" ADD COLUMN "rollbackId" TEXT;

-- CreateTable
CREATE TABLE "OutputChunk" (
    "actionId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    PRIMARY KEY ("actionId", "position")
);

-- CreateTable
CREATE TABLE "Measurement" (
    "actionId" TEXT NOT NULL PRIMARY KEY,
    "readings" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Checkpoint" (
    "actionId" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "workspace" TEXT NOT NULL,
    "reach" TEXT NOT NULL,
    "before" TEXT,
    "after" TEXT,
    "startsAt" BIGINT NOT NULL,
    "endsAt" BIGINT NOT NULL,
    "dumps" TEXT,
    "changes" TEXT
);

-- CreateTable
CREATE TABLE "Compensation" (
    "actionId" TEXT NOT NULL PRIMARY KEY,
    "sealed" TEXT NOT NULL,
    "madeAs" TEXT
);

-- CreateTable
CREATE TABLE "Rollback" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "plan" TEXT,
    "report" TEXT,
    "undoesId" TEXT,
    "createdAt" DATETIME NOT NULL,
    "finishedAt" DATETIME,
    "expiredAt" DATETIME
);

-- CreateTable
CREATE TABLE "Variable" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT,
    "seq" BIGINT NOT NULL,
    "undoneBy" TEXT
);

-- CreateTable
CREATE TABLE "SandboxRun" (
    "actionId" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "approvalId" TEXT,
    "changes" TEXT NOT NULL,
    "outcome" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiredAt" DATETIME
);

-- CreateTable
CREATE TABLE "Workspace" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "path" TEXT NOT NULL,
    "checks" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Database" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    CONSTRAINT "Database_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "Workspace" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "intentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "results" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "finishedAt" DATETIME
);

-- CreateIndex
CREATE INDEX "Checkpoint_workspace_endsAt_idx" ON "Checkpoint"("workspace", "endsAt");

-- CreateIndex
CREATE UNIQUE INDEX "Rollback_undoesId_key" ON "Rollback"("undoesId");

-- CreateIndex
CREATE INDEX "Rollback_intentId_id_idx" ON "Rollback"("intentId", "id");

-- CreateIndex
CREATE INDEX "Variable_intentId_seq_idx" ON "Variable"("intentId", "seq");

-- CreateIndex
CREATE UNIQUE INDEX "SandboxRun_approvalId_key" ON "SandboxRun"("approvalId");

-- CreateIndex
CREATE INDEX "SandboxRun_intentId_idx" ON "SandboxRun"("intentId");

-- CreateIndex
CREATE UNIQUE INDEX "Workspace_path_key" ON "Workspace"("path");

-- CreateIndex
CREATE UNIQUE INDEX "Database_workspaceId_name_key" ON "Database"("workspaceId", "name");

-- CreateIndex
CREATE INDEX "Verification_intentId_id_idx" ON "Verification"("intentId", "id");
