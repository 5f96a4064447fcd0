import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/page";

const STEPS = [
  {
    key: "agent",
    title: "Connect an agent",
    text: "One command connects the coding agent that you already use.",
    href: "/agents",
    action: "Open Agents",
  },
  {
    key: "intent",
    title: "Make a first request",
    text: "Write one here, or paste the agent’s first request into a terminal.",
    href: "/intents/new",
    action: "Write a request",
  },
  {
    key: "colleague",
    title: "Add a second approver",
    text: "High-risk work should be approved by someone other than its requester.",
    href: "/people",
    action: "Open People",
  },
] as const;

export function FirstSteps({ done }: { done: Record<(typeof STEPS)[number]["key"], boolean> }): ReactNode {
  const next = STEPS.find(({ key }) => !done[key]);
  return (
    <Card title="Get started" flush>
      <ol className="grid divide-y lg:grid-cols-3 lg:divide-x lg:divide-y-0">
        {STEPS.map(({ key, title, text, href, action }, index) => (
          <li key={key} className="flex gap-3 p-4">
            <span
              className={`grid size-6 shrink-0 place-items-center rounded-full text-xs font-medium ${done[key] ? "bg-good-soft text-good" : "border-line-strong border"}`}
            >
              {done[key] ? <Check className="size-3.5" role="img" aria-label="Done" /> : index + 1}
            </span>
            <div className="flex flex-col items-start gap-1 text-sm">
              <h3 className="leading-6 font-medium">{title}</h3>
              <p className="text-muted grow">{text}</p>
              {!done[key] && (
                <ButtonLink
                  href={href}
                  variant={key === next?.key ? "primary" : "secondary"}
                  className="mt-2"
                >
                  {action}
                </ButtonLink>
              )}
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
