/** Stands for the home of an agent that has none registered, and so lies outside every workspace. */
export const UNKNOWN_HOME = "/~";
