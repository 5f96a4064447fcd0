"use client";

import clsx from "clsx";
import { usePathname, useRouter } from "next/navigation";
import { useTransition, type ChangeEvent, type ReactNode } from "react";
import { startRollout } from "@/app/actions/strategies";
import { withQuery } from "@/components/ui/address";
import { Fact, Facts } from "@/components/ui/facts";
import { Choice, Select } from "@/components/ui/field";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { valuesOf, type FormValues } from "@/components/ui/form-values";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { inPercent } from "@/components/ui/words";
import { inPoints } from "@/lib/engine/rollouts/advice";
import { RAMPS } from "@/lib/engine/rollouts/ramp";
import { describeDeadline, describeGrounds, describeRamp, warningOf, type Forecast } from "./forecast-words";
import { DEADLINE_HOURS, readChoices, WORTHWHILE_LIFTS, type StartChoices } from "./start-choices";

const RAMP_WORDS = {
  gradual: {
    label: "Gradual",
    about: `${RAMPS.gradual.map(({ probability }) => inPercent(probability)).join(", then ")} of tasks. Fewer suffer if it is bad.`,
  },
  even: {
    label: "50/50",
    about: "Half of the tasks from the start. It is quicker, which suits a small team.",
  },
} as const;

const choicesIn = ({ optional }: FormValues): StartChoices => readChoices(optional);

interface Props {
  strategyId: string;
  choices: StartChoices;
  forecast: Forecast;
}

/** The address holds the choices, and the server forecasts afresh for each. What is sent is what the controls show. */
export function StartForm({ strategyId, choices, forecast }: Props): ReactNode {
  const [router, path] = [useRouter(), usePathname()];
  const [isStale, startTransition] = useTransition();
  const [warning, grounds] = [warningOf(forecast), describeGrounds(forecast)];

  function follow({ target: { form } }: ChangeEvent<HTMLInputElement | HTMLSelectElement>): void {
    if (!form) return;
    const { enrolsRated, ...others } = choicesIn(valuesOf(new FormData(form)));
    const address = withQuery(path, { ...others, enrolsRated: enrolsRated ? "on" : undefined });
    startTransition(() => router.replace(address, { scroll: false }));
  }

  return (
    <Form
      leaves
      className="grid items-start gap-5 lg:grid-cols-[2fr_3fr]"
      submit={(values) => startRollout({ strategyId, ...choicesIn(values) })}
      onDone={({ id }) => router.push(`/rollouts/${id}`)}
    >
      <Card title="The test">
        <Select
          label="Worthwhile lift"
          name="worthwhileLift"
          defaultValue={choices.worthwhileLift}
          onChange={follow}
          options={WORTHWHILE_LIFTS.map((lift) => ({
            value: String(lift),
            label: `${inPoints(lift)} points`,
          }))}
          hint="How many more of every 100 tasks should succeed for the change to be worth it. It is marked beside the result, and decides nothing."
        />
        <Select
          label="Deadline"
          name="deadlineHours"
          defaultValue={choices.deadlineHours}
          onChange={follow}
          options={DEADLINE_HOURS.map((hours) => ({ value: String(hours), label: describeDeadline(hours) }))}
          hint="A task with no result by then counts as a failure. An open task holds up the count of those after it, so choose the shortest that real work fits in."
        />
        <Choice
          label="Also enrol intents that people rate"
          name="enrolsRated"
          defaultChecked={choices.enrolsRated}
          onChange={follow}
          hint="Intents with checks are always enrolled. This adds those without, and someone must then rate each by its deadline: an unrated one counts as a failure, which makes the test slower."
        />
      </Card>
      <div className="min-w-0 space-y-3">
        <Card
          title="How long it would take"
          aside={
            <span role="status" className="text-muted text-xs">
              {isStale && "Working it out…"}
            </span>
          }
        >
          {warning && (
            <Notice tone="warn" title={warning.title}>
              {warning.advice}
            </Notice>
          )}
          <fieldset
            aria-busy={isStale}
            className={clsx("grid gap-3 sm:grid-cols-2", isStale && "opacity-60")}
          >
            <legend className="sr-only">Ramp</legend>
            {forecast.ramps.map((expected) => {
              const [{ label, about }, { headline, detail }] = [
                RAMP_WORDS[expected.ramp],
                describeRamp(expected),
              ];
              return (
                <label
                  key={expected.ramp}
                  className="has-checked:border-accent has-checked:bg-accent-soft/50 block cursor-pointer space-y-1.5 rounded-lg border p-3"
                >
                  <span className="flex items-center gap-2 text-sm font-medium">
                    <input
                      type="radio"
                      name="ramp"
                      value={expected.ramp}
                      defaultChecked={expected.ramp === choices.ramp}
                      onChange={follow}
                      className="size-4"
                    />
                    {label}
                  </span>
                  <span className="block text-xl font-semibold tracking-tight first-letter:uppercase">
                    {headline}
                  </span>
                  <span className="block text-xs">{detail}</span>
                  <span className="text-muted block text-xs">{about}</span>
                </label>
              );
            })}
          </fieldset>
          <Facts>
            <Fact label="Your rate">{grounds.pace}</Fact>
            <Fact label="Success today">{grounds.baseline}</Fact>
            <Fact label="It supposes">{grounds.lift}</Fact>
          </Facts>
        </Card>
        <FormProblem />
        <Submit className="max-sm:w-full">Start the rollout</Submit>
      </div>
    </Form>
  );
}
