import type { Origin } from "../../../features/replay/runs";
import { localTime, table, type PageFlags } from "../everyday/layout";
import type { Verb } from "../everyday/run-verb";
import { forTerminal } from "../output";

export const list: Verb<PageFlags & { origin?: Origin }> = async ({ api }, { origin, limit, cursor }) => {
  const page = await api("listRuns", { origin, limit, cursor });
  const lines = (): string[] =>
    table(
      page,
      {
        Run: ({ ref, id }) => ref ?? id,
        Origin: (run) => run.origin,
        From: ({ senderName }) => senderName,
        Began: ({ createdAt }) => localTime(createdAt),
        Name: ({ name }) => name,
      },
      "There are no runs.",
    );
  return { answer: page, lines };
};

export const compare: Verb<PageFlags & { run: string; other: string }> = async ({ api }, given) => {
  const answer = await api("compareRuns", {
    id: given.run,
    with: given.other,
    limit: given.limit,
    cursor: given.cursor,
  });
  const { firstDivergence: first, differing, total, compared, left, right } = answer;
  const side = (step: { name: string; outcome: string } | undefined): string | undefined =>
    step && `${step.name} (${step.outcome})`;
  const lines = (): string[] =>
    first === null
      ? [`The runs are alike. Compared ${compared}: ${total}.`]
      : [
          `They first part at number ${first + 1}, and differ in ${differing} of ${total} ${compared}.`,
          "",
          ...table(
            answer,
            {
              "#": ({ index }) => `${index + 1}${index === first ? " >" : ""}`,
              Difference: ({ difference }) => difference,
              [`Left, ${left.origin}`]: (pair) => side(pair.left),
              [`Right, ${right.origin}`]: (pair) => side(pair.right),
            },
            "There is nothing past this cursor.",
          ),
        ];
  return { answer, lines };
};

export const judge: Verb<{ run: string; under?: string; worldModel?: string }> = async ({ api }, given) => {
  const { run: id, under, worldModel } = given;
  const yaml =
    worldModel === undefined
      ? undefined
      : await (await import("../world-model/model-file")).readModelFile(worldModel);
  const answer = await api("judgeRun", {
    id,
    yaml,
    ...(/^MWR-/i.test(under ?? "") ? { change: under } : { version: under }),
  });
  const { replayed, unreadable, withoutContent, counts, differences } = answer;
  const differing = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const lines = (): string[] => [
    forTerminal(`Decided differently under ${answer.under}: ${differing} of ${replayed}.`),
    ...differences.flatMap(({ before, after, action, reason }) => [
      `  ${before} -> ${after}: ${forTerminal(action)}`,
      `    ${forTerminal(reason)}`,
    ]),
    ...(withoutContent > 0 ? [`Judged without content that a rule looks at: ${withoutContent}.`] : []),
    ...(unreadable > 0 ? [`Could not be replayed: ${unreadable}.`] : []),
  ];
  return { answer, lines };
};

export const remove: Verb<{ run: string }> = async ({ api }, { run: id }) => ({
  answer: await api("deleteRun", { id }),
  lines: () => ["Deleted the run."],
});
