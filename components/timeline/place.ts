/** Where a timeline's steps happened, and what its reader may do about them. */
export interface TimelinePlace {
  intentId: string;
  workspace: string;
  mayRollBack: boolean;
}
