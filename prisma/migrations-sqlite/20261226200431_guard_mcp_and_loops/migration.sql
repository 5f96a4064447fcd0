-- AlterTable
ALTER TABLE "ToolCall" ADD COLUMN "twinKey" TEXT;

-- CreateTable
CREATE TABLE "Trail" (
    "agentSessionId" TEXT NOT NULL PRIMARY KEY,
    "state" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "McpUpstream" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "sealed" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "McpServer" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "transport" TEXT NOT NULL,
    "listedAt" DATETIME NOT NULL,
    CONSTRAINT "McpServer_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "McpTool" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "serverId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "seenAt" DATETIME NOT NULL,
    "acceptedAt" DATETIME,
    CONSTRAINT "McpTool_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "McpServer" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "McpCall" (
    "serverId" TEXT NOT NULL,
    "actionId" TEXT NOT NULL,
    "tool" TEXT NOT NULL,

    PRIMARY KEY ("serverId", "actionId")
);

-- CreateIndex
CREATE UNIQUE INDEX "McpServer_agentId_name_key" ON "McpServer"("agentId", "name");

-- CreateIndex
CREATE INDEX "McpTool_serverId_name_idx" ON "McpTool"("serverId", "name");

-- CreateIndex
CREATE INDEX "ToolCall_twinKey_idx" ON "ToolCall"("twinKey");
