/** No formatter is made at load, which would slow the start of every command. */
export const formatCount = (count: number): string => count.toLocaleString("en");

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${count === 1 ? noun : `${noun.replace(/(?<![aeiou])y$/, "ie")}s`}`;

export const inPercent = (share: number): string => `${Math.round(share * 100)}%`;
