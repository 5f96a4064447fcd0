const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;

const MOMENT = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", ...CLOCK });
const DATED_SECOND = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  ...CLOCK,
  second: "2-digit",
});
const SECOND = new Intl.DateTimeFormat(undefined, { ...CLOCK, second: "2-digit" });
const MILLISECOND = new Intl.DateTimeFormat(undefined, {
  ...CLOCK,
  second: "2-digit",
  fractionalSecondDigits: 3,
});

const TICKS = 6;

export const formatMoment = (time: number): string => MOMENT.format(time);

/** Labels for a few of these times, by index. They are as coarse as can be with no two alike. */
export function labelTimes(times: readonly number[]): Map<number, string> {
  const every = Math.max(1, Math.ceil((times.length - 1) / (TICKS - 1)));
  const ticks = [...times.entries()].filter(
    ([index, time]) => index % every === 0 && time !== times[index - every],
  );
  const labelsBy = (format: Intl.DateTimeFormat): Map<number, string> =>
    new Map(ticks.map(([index, time]) => [index, format.format(time)]));
  const isOneDay = new Set(ticks.map(([, time]) => new Date(time).toDateString())).size === 1;
  return (
    [MOMENT, isOneDay ? SECOND : DATED_SECOND]
      .map(labelsBy)
      .find((labels) => new Set(labels.values()).size === labels.size) ?? labelsBy(MILLISECOND)
  );
}
