import clsx from "clsx";
import { useState, type ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Card } from "@/components/ui/page";
import { segmentClasses, Segmented } from "@/components/ui/segmented";
import { formatCount } from "@/components/ui/words";
import type { DrawnStep } from "./drawn-step";
import { StepGraph } from "./step-graph";
import { StepRows } from "./step-rows";

const VIEWS = { graph: "Graph", compact: "Compact", list: "List" } as const;
export type StepsView = keyof typeof VIEWS;
export const STEPS_VIEWS = Object.keys(VIEWS) as StepsView[];

/** A larger plan cannot be taken in at a glance. */
const FEW_STEPS = 30;

export interface StepsChoice {
  step?: string | undefined;
  /** A narrow screen always has the list. */
  view?: StepsView | undefined;
}

interface Props {
  steps: readonly DrawnStep[];
  /** All that its steps can have, in the order in which they are counted. */
  looks: Record<string, BadgeLook>;
  choice: StepsChoice;
  onChoose: (changes: StepsChoice) => void;
  aside?: ReactNode;
}

export function StepsCard({ steps, looks, choice, onChoose, aside }: Props): ReactNode {
  const [search, setSearch] = useState("");
  const isLarge = steps.length > FEW_STEPS;
  const wanted = search.trim().toLowerCase();
  const asked = wanted ? "list" : choice.view;
  const view = asked ?? (isLarge ? "compact" : "graph");
  const chosen = steps.findIndex(({ id }) => id === choice.step);
  const choosing = { chosenId: choice.step, onChoose: (step?: string) => onChoose({ step }) };
  const matches = ({ id, title, look, ownership }: DrawnStep): boolean =>
    [id, title, look.label, ownership].some((text) => text?.toLowerCase().includes(wanted));

  function goToNext(look: BadgeLook): void {
    const next = steps.find((step, position) => position > chosen && step.look === look);
    onChoose({ step: (next ?? steps.find((step) => step.look === look))?.id });
  }

  const controls = (
    <>
      <span className="mr-auto flex">{aside}</span>
      <div className="max-sm:hidden">
        <Segmented label="View">
          {STEPS_VIEWS.filter((each) => isLarge || each !== "compact").map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === view}
              className={segmentClasses(each === view)}
              onClick={() => {
                setSearch("");
                onChoose({ view: each });
              }}
            >
              {VIEWS[each]}
            </button>
          ))}
        </Segmented>
      </div>
    </>
  );

  return (
    <Card title="Steps" aside={controls} flush>
      <div className="flex flex-wrap items-center gap-x-1.5 border-b px-4 py-1.5">
        {Object.values(looks).map((look) => {
          const count = steps.filter((step) => step.look === look).length;
          return (
            count > 0 && (
              <button
                key={look.label}
                type="button"
                title="Go to the next of these"
                className="flex h-7 items-center rounded"
                onClick={() => goToNext(look)}
              >
                <Badge {...look} label={`${formatCount(count)} ${look.label.toLowerCase()}`} />
              </button>
            )
          );
        })}
        {isLarge && (
          <input
            type="search"
            aria-label="Find a step"
            placeholder="Find a step, status or path"
            className="placeholder:text-muted border-line-strong h-8 w-full rounded-md border px-2 text-[16px] sm:ml-auto sm:h-7 sm:w-56 sm:text-sm"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        )}
      </div>
      {view !== "list" && (
        <div className="max-sm:hidden">
          <StepGraph steps={steps} density={view === "compact" ? "dots" : "cards"} {...choosing} />
        </div>
      )}
      <div className={clsx(view !== "list" && "sm:hidden")}>
        <StepRows steps={wanted ? steps.filter(matches) : steps} {...choosing} />
      </div>
    </Card>
  );
}
