-- CreateIndex
CREATE INDEX "Intent_agentId_status_endedAt_idx" ON "Intent"("agentId", "status", "endedAt");
