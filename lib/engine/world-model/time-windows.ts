import { z } from "zod";
import { businessHoursSchema, compileBusinessHours, type BusinessHours } from "./business-hours";
import { endOf, momentSchema } from "./schema/parts";

const { time_zone, days, from, to } = businessHoursSchema.shape;

/** Weekly hours, a span of dates, or those hours within that span. What is left out does not restrict it. */
export const timeWindowSchema = z
  .object({
    time_zone,
    days: days.unwrap().default(["mon", "tue", "wed", "thu", "fri", "sat", "sun"]),
    from: from.unwrap().default("00:00"),
    to: to.unwrap().default("24:00"),
    starts: momentSchema.optional(),
    ends: momentSchema.optional(),
  })
  .refine(({ starts, ends }) => !starts || !ends || Date.parse(starts) < endOf(ends), {
    path: ["ends"],
    message: "must be after starts",
  });

/** A bare date is a whole day in the window's own time zone. */
export function compileTimeWindow(window: z.output<typeof timeWindowSchema>): BusinessHours {
  const { starts, ends } = window;
  const hours = compileBusinessHours(window);
  const calendar = new Intl.DateTimeFormat("sv-SE", { timeZone: window.time_zone, dateStyle: "short" });
  const compare = (time: number, moment: string): number =>
    moment.includes("T") ? time - Date.parse(moment) || 1 : calendar.format(time).localeCompare(moment);
  return {
    description: [hours.description, starts && `from ${starts}`, ends && `until ${ends}`]
      .filter(Boolean)
      .join(", "),
    includes: (time) =>
      (!starts || compare(time, starts) >= 0) && (!ends || compare(time, ends) <= 0) && hours.includes(time),
  };
}
