import type { ReactNode } from "react";

const ROW_WIDTHS = ["w-3/5", "w-2/5", "w-1/2", "w-1/3", "w-3/5"];

export function PageSkeleton(): ReactNode {
  return (
    <div role="status" aria-label="Loading" aria-busy className="space-y-5 motion-safe:animate-pulse">
      <div className="space-y-2.5 py-1">
        <div className="bg-line h-5 w-40 rounded" />
        <div className="bg-hover h-3.5 w-64 rounded" />
      </div>
      <div className="bg-surface divide-y rounded-lg border">
        {ROW_WIDTHS.map((width, index) => (
          <div key={index} className="space-y-2 p-4">
            <div className={`bg-line h-3 rounded ${width}`} />
            <div className="bg-hover h-2.5 w-1/4 rounded" />
          </div>
        ))}
      </div>
    </div>
  );
}
