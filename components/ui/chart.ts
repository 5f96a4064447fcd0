export const AXIS = { axisLine: false, tickLine: false, tick: { fontSize: 11, fill: "var(--color-muted)" } };
