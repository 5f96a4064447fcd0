-- AlterTable
ALTER TABLE "ToolCall" ADD COLUMN     "twinKey" TEXT;

-- CreateTable
CREATE TABLE "Trail" (
    "agentSessionId" TEXT NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "Trail_pkey" PRIMARY KEY ("agentSessionId")
);

-- CreateTable
CREATE TABLE "McpUpstream" (
    "name" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "McpUpstream_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "McpServer" (
    "id" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "transport" TEXT NOT NULL,
    "listedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "McpServer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "McpTool" (
    "id" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,
    "acceptedAt" TIMESTAMPTZ(3),

    CONSTRAINT "McpTool_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "McpCall" (
    "serverId" TEXT NOT NULL,
    "actionId" TEXT NOT NULL,
    "tool" TEXT NOT NULL,

    CONSTRAINT "McpCall_pkey" PRIMARY KEY ("serverId","actionId")
);

-- CreateIndex
CREATE UNIQUE INDEX "McpServer_agentId_name_key" ON "McpServer"("agentId", "name");

-- CreateIndex
CREATE INDEX "McpTool_serverId_name_idx" ON "McpTool"("serverId", "name");

-- CreateIndex
CREATE INDEX "ToolCall_twinKey_idx" ON "ToolCall"("twinKey");

-- AddForeignKey
ALTER TABLE "McpServer" ADD CONSTRAINT "McpServer_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "McpTool" ADD CONSTRAINT "McpTool_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "McpServer"("id") ON DELETE CASCADE ON UPDATE CASCADE;
