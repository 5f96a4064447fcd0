-- CreateTable
CREATE TABLE "Trace" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "origin" TEXT NOT NULL,
    "senderId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "intentId" TEXT,
    "about" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "receivedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Span" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "ownerId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "summary" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "content" TEXT
);

-- CreateIndex
CREATE INDEX "Trace_intentId_id_idx" ON "Trace"("intentId", "id");

-- CreateIndex
CREATE INDEX "Trace_receivedAt_idx" ON "Trace"("receivedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Trace_senderId_key_key" ON "Trace"("senderId", "key");

-- CreateIndex
CREATE INDEX "Span_runId_id_idx" ON "Span"("runId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Span_ownerId_key_key" ON "Span"("ownerId", "key");
