import type { Finding } from "../../engine/anomalies/kinds";
import type { AnomalyPolicy } from "../../engine/anomalies/policy";
import type { Db } from "../../platform/database/client";
import type { Notebook, ReadingRow, Spot } from "./notebook";

/** All that a detector is given with one event. */
export interface Look {
  db: Db;
  notebook: Notebook;
  policy: AnomalyPolicy;
  spot: Spot;
}

export function sight({ notebook, spot }: Look, finding: Finding | undefined, reading?: ReadingRow): void {
  if (finding) notebook.sightings.push({ finding, spot, reading });
}
