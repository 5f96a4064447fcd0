const words = (text) => text.trim().split(/\s+/);
const inFile = (file, names) => Object.fromEntries(words(names).map((name) => [name, file]));

/** Limits that another test already goes past. */
export const TESTED_ELSEWHERE = {
  ...inFile(
    "lib/interfaces/http/admission.test.ts",
    "callerQueued allQueued callerOpen allOpen callerBodyBytes",
  ),
  ...inFile(
    "lib/engine/effects/shell/limits.test.ts",
    "commandChars rescannedChars nestingDepth commands braceWords expandedChars variables possibleFolders effects",
  ),
  ...inFile("lib/platform/writer/writer.test.ts", "MAX_WAITING_COMMITS"),
  ...inFile("lib/engine/capture/capture-request.test.ts", "constraintsPerIntent"),
  ...inFile("lib/engine/learning/learning.test.ts", "promotedChars"),
  ...inFile("lib/platform/postgres/postgres.test.ts", "dumpBytes"),
  ...inFile("lib/platform/workspace/copy-workspace.test.ts", "spareBytes"),
  ...inFile("tests/api/anchors.slow.test.ts", "checkedHeadChars"),
  ...inFile("tests/api/connect.test.ts", "MAX_SETTINGS_BYTES"),
  ...inFile("tests/api/connect-mcp.test.ts", "MAX_CLAUDE_MCP_BYTES"),
  ...inFile(
    "tests/api/export-tampering.slow.test.ts",
    "archiveGigabytes archiveExpansion archiveExpansionFromMegabytes",
  ),
  ...inFile("tests/api/gateway.test.ts", "modelRequestBytes"),
  ...inFile("tests/api/gateway-budgets.test.ts", "reservationWaitSeconds"),
  ...inFile("tests/api/hook-conversations.test.ts", "revisionsPerIntent"),
  ...inFile("tests/api/identity.test.ts", "perAccount perAddress"),
  ...inFile("tests/api/mcp-stdio.test.ts", "mcpMessageBytes callBytes"),
  ...inFile("tests/api/mcp-tools.test.ts", "serverMessageDepth"),
  ...inFile("tests/api/otlp.test.ts", "traceBytes traceParts spansPerRequest spansPerRun"),
  ...inFile("tests/api/streams.slow.test.ts", "streams"),
  ...inFile("tests/api/variables.test.ts", "variablesPerIntent variableBytes"),
  ...inFile("lib/features/mcp/definition.test.ts", "definitionChars definitionDepth"),
  ...inFile("lib/interfaces/sdk/settings.test.ts", "sdkSettingSeconds"),
  ...inFile(
    "lib/platform/checkpoints/ignore-rules.test.ts",
    "ignoreRulesBytes ignoreRuleChars ignoreRuleGlobstars",
  ),
  ...inFile("tests/slow/references.test.ts", "referencesPerBasis"),
  ...inFile("tests/slow/sign-in.test.ts", "codesPerAccount RESETS_PER_HOUR"),
};

/** Limits that do refuse, and why this suite does not go past them. */
export const UNTESTED = {
  runnersPerPerson: "it takes runners on 50 host names",
  requestSeconds: "Node keeps to it, and it takes two minutes to pass",
  draftSeconds: "no draft within the other limits is known to take a minute",
  variableSettings: "it takes 10,000 requests in turn",
  pendingChanges: "each of 200 changes starts a back-test",
  waitingExports: "exports finish while more are asked for, so the outcome would depend on timing",
  patchBytes: "it takes a sandbox run that writes 64 MB",
  taskEntries: "it takes 200,000 files on disk",
  knowledgeChars: "it takes 100 MB of files that are each valid",
  analysedExperiments: "it takes a million rows",
  archiveFiles: "it takes a ZIP64 archive, which the tests' zip library cannot write",
};

/** By reason: limits at which no input is refused. */
export const NO_REFUSAL = {
  "the rest is cut, counted or left unread": words(`
    MAX_MODEL_INPUT_CHARS outputBytes namedRefusals answerChars keptOutputChars skippedNamed diffBytes diffLines
    attributeChars filesPerStep alignedEdits rejudgedListed listedFaults scoredAnswerChars keptAnswerChars detailChars
    shownOutputChars findingsPerPlan findingOutputChars briefDiffChars fixesPerRun reportOutputChars listedProblems
    backTestListed scanFindings scannedFolders BRIEFING_CHARS inLog forApprover sentTextChars keptResultChars
    toolOutputChars listedTasks meteredBytes keptContentChars modelsPerDay historyTurns sdkOutputChars shadowFindings
    examplesPerRule referencesPerText readChars reflogChars shownPerFind messageFieldChars MAX_RECEIVER_ANSWER_BYTES
    spreadsheetCellChars xlsxRowsInSheet xlsxCharsInSheet pdfSampledRows pdfExceptionsOfKind pdfListedRows
    pdfLinesOfValue unreadableEventsListed countedApprovals logTextChars logBacklogBytes sameFaultsPerMinute faultKindsPerMinute
    searchedEntries analysedEvents analysedSteps`),
  "it bounds what Remit remembers or shows": words(`
    openRequests changesPerTool FAILURES_KEPT liftedLoops vocabularyTerms curvePoints refusedTargets seriesPerAgent
    chartPoints detectorActions learnedIntents similarIntents doubtfulPatterns evidenceIntents pullComparedVersions
    historyPoints usualOutcomes usageIntents rolloutTasks automaticBackups`),
  "the rest comes in the next batch": words(`
    PERFORMED_AT_ONCE callerTurns agentTurns
    JOBS_AT_ONCE chunkChars chunksPerAnswer eventsPerArchive archiveChars eventsPerCommit eventsPerSearch
    candidatePatterns contextChars eventsPerSlice intentsPerFind streamBatchEvents streamBatchBytes csvRowsInFile`),
  "it counts Remit's own tries": words(`
    triesPerHandoff usualTurns modelRetries corrections modelTurns MAX_FAILED_POLLS deliveryAttempts LINK_MAIL_ATTEMPTS
    missedHeartbeats`),
  "it bounds running work or a workspace, and is no measure of a request": words(`
    memoryBytes diskBytes processes mounts proxyConnections copiedEntries copiedBytes reviewedChanges budgetBytes
    fileBytes workspaceFiles actionsPerIntent changedFiles ignoredFileBytes namedFolderFiles namedFolderBytes
    checkedFileChars conditionSteps gitOutputBytes exportHeapMegabytes`),
  "it bounds the answer of something that Remit called, and that call fails": words(`
    MAX_ANSWER_BYTES falseStarts peerAnswerBytes callsPerTurn detectorFindings learnerLearnings learnerAnswerChars
    learnerPatterns runnerMessageBytes runnerCallsAtOnce`),
};
