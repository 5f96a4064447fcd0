import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { formatCount, inPercent } from "@/components/ui/words";
import type { DetectorView } from "@/lib/features/anomalies/read-anomalies";
import { detectorName, RESPONSE_WORDS } from "./looks";

function falseAlarmsOf({ falseAlarmShare: share, falseAlarms, acknowledged }: DetectorView): string {
  if (share === undefined) return "None reviewed";
  return `${inPercent(share)} (${formatCount(falseAlarms)} of ${formatCount(falseAlarms + acknowledged)})`;
}

export function DetectorTable({ detectors }: { detectors: DetectorView[] }): ReactNode {
  return (
    <Card
      title="Detectors"
      aside={<span className="text-muted text-xs">False alarms are a share of those reviewed</span>}
      flush
    >
      <table className="w-full text-left text-sm">
        <thead className="text-muted text-xs">
          <tr className="*:px-2 *:py-2 *:font-normal *:first:pl-4 *:last:pr-4">
            <th>Detector</th>
            <th className="max-sm:hidden">Response</th>
            <th className="text-right">Found</th>
            <th className="text-right">False alarms</th>
          </tr>
        </thead>
        <tbody className="tabular-nums">
          {detectors.map((detector) => (
            <tr key={detector.name} className="border-t *:px-2 *:py-2 *:first:pl-4 *:last:pr-4">
              <th scope="row" className="font-normal wrap-anywhere">
                {detectorName(detector.name)}
                {detector.fault && (
                  <span className="text-bad block text-xs">It is failing: {detector.fault}</span>
                )}
              </th>
              <td className="text-muted max-sm:hidden">{RESPONSE_WORDS[detector.allowed].may}</td>
              <td className="text-right">{formatCount(detector.found)}</td>
              <td className="text-right whitespace-nowrap">{falseAlarmsOf(detector)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
