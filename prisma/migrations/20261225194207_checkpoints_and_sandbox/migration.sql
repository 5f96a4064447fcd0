-- AlterTable
ALTER TABLE "Channel" ADD COLUMN     "onRollback" BOOLEAN;

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "rollbackId" TEXT;

-- AlterTable
ALTER TABLE "Intent" ADD COLUMN     "byHooks" BOOLEAN,
ADD COLUMN     "changedFiles" INTEGER,
ADD COLUMN     "checks" TEXT,
ADD COLUMN     "rollbackId" TEXT;

-- CreateTable
CREATE TABLE "OutputChunk" (
    "actionId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "OutputChunk_pkey" PRIMARY KEY ("actionId","position")
);

-- CreateTable
CREATE TABLE "Measurement" (
    "actionId" TEXT NOT NULL,
    "readings" TEXT NOT NULL,

    CONSTRAINT "Measurement_pkey" PRIMARY KEY ("actionId")
);

-- CreateTable
CREATE TABLE "Checkpoint" (
    "actionId" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "workspace" TEXT NOT NULL,
    "reach" TEXT NOT NULL,
    "before" TEXT,
    "after" TEXT,
    "startsAt" BIGINT NOT NULL,
    "endsAt" BIGINT NOT NULL,
    "dumps" TEXT,
    "changes" TEXT,

    CONSTRAINT "Checkpoint_pkey" PRIMARY KEY ("actionId")
);

-- CreateTable
CREATE TABLE "Compensation" (
    "actionId" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "madeAs" TEXT,

    CONSTRAINT "Compensation_pkey" PRIMARY KEY ("actionId")
);

-- CreateTable
CREATE TABLE "Rollback" (
    "id" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "plan" TEXT,
    "report" TEXT,
    "undoesId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),
    "expiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Rollback_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Variable" (
    "id" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT,
    "seq" BIGINT NOT NULL,
    "undoneBy" TEXT,

    CONSTRAINT "Variable_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SandboxRun" (
    "actionId" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "approvalId" TEXT,
    "changes" TEXT NOT NULL,
    "outcome" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "SandboxRun_pkey" PRIMARY KEY ("actionId")
);

-- CreateTable
CREATE TABLE "Workspace" (
    "id" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "checks" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Workspace_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Database" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "Database_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "intentId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "results" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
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

-- AddForeignKey
ALTER TABLE "Database" ADD CONSTRAINT "Database_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "Workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
