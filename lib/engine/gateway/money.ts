// Money is counted in whole billionths of a dollar, so that what is reserved and then released leaves nothing behind.

const NANO = 1e9;

export const toNanoUsd = (usd: number): number => Math.round(usd * NANO);
export const toUsd = (nanoUsd: number): number => nanoUsd / NANO;

const CENTS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const SMALL = new Intl.NumberFormat("en", {
  style: "currency",
  currency: "USD",
  maximumSignificantDigits: 2,
});

/** A small amount keeps two digits, so that nothing that cost money reads as free. */
export const formatUsd = (usd: number): string => (usd > 0 && usd < 0.01 ? SMALL : CENTS).format(usd);
