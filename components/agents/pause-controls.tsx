"use client";

import { useQuery } from "@tanstack/react-query";
import { Pause, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, type ReactNode } from "react";
import { pauseAgent, pauseAllAgents, resumeAgent, resumeAllAgents } from "@/app/actions/agents";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import type { Outcome } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/time";
import { LIMITS } from "@/lib/engine/limits";
import type { AgentView } from "@/lib/features/agents/agents";
import type { PauseView } from "@/lib/features/agents/pauses";
import type { OutputOf } from "@/lib/features/use-cases";

function PauseDialog(props: {
  label: string;
  whom: string;
  pause: (reason: string | undefined) => Promise<Outcome<unknown>>;
}): ReactNode {
  const { label, whom, pause } = props;
  return (
    <FormDialog
      trigger={
        <Button>
          <Pause aria-hidden /> {label}…
        </Button>
      }
      title={`Pause ${whom}`}
      description="Every action from the next one on is denied, in shadow mode too, until someone resumes. What is already running is not stopped."
      confirm={`Pause ${whom}`}
      danger
      submit={({ optional }) => pause(optional("reason"))}
    >
      <Textarea name="reason" label="Reason" rows={2} maxLength={LIMITS.reasonChars} />
    </FormDialog>
  );
}

function PauseNotice(props: {
  whom: string;
  pause: PauseView;
  resume: (() => Promise<Outcome<unknown>>) | false;
}): ReactNode {
  const { whom, pause, resume } = props;
  return (
    <Notice
      tone="bad"
      title={
        <>
          <bdi>{pause.byName}</bdi> paused <bdi>{whom}</bdi> <RelativeTime iso={pause.at} />. Every action is
          denied.
        </>
      }
      action={
        resume && (
          <FormDialog
            trigger={
              <Button size="small" className="text-ink">
                <Play aria-hidden /> Resume…
              </Button>
            }
            title={`Resume ${whom}`}
            description="Actions are judged as before from the next one on, unless another pause or a halt covers them."
            confirm={`Resume ${whom}`}
            submit={resume}
          />
        )
      }
    >
      {pause.reason && <bdi>“{pause.reason}”</bdi>}
    </Notice>
  );
}

export function PauseAgent({ agent: { id, name } }: { agent: AgentView }): ReactNode {
  return <PauseDialog label="Pause" whom={name} pause={(reason) => pauseAgent({ id, reason })} />;
}

export function PauseAllAgents(): ReactNode {
  return <PauseDialog label="Pause all" whom="all agents" pause={(reason) => pauseAllAgents({ reason })} />;
}

export function AgentPause(props: { agent: AgentView; pause: PauseView; mayResume: boolean }): ReactNode {
  const { agent, pause, mayResume } = props;
  return (
    <PauseNotice
      whom={agent.name}
      pause={pause}
      resume={mayResume && (() => resumeAgent({ id: agent.id }))}
    />
  );
}

/** Shown on every page. When someone else pauses or resumes, the whole page is drawn afresh. */
export function OverallPause({
  initial,
  mayResume,
}: {
  initial: OutputOf<"getPause">;
  mayResume: boolean;
}): ReactNode {
  const router = useRouter();
  const { data } = useQuery({
    queryKey: ["pause", initial.pause?.at],
    queryFn: ({ signal }) => readApi<OutputOf<"getPause">>("/pause", signal),
    initialData: initial,
    staleTime: POLL_MS,
    refetchInterval: POLL_MS,
  });
  const isStale = data.pause?.at !== initial.pause?.at;
  useEffect(() => {
    if (isStale) router.refresh();
  }, [isStale, router]);
  return (
    initial.pause && (
      <PauseNotice
        whom="all agents"
        pause={initial.pause}
        resume={mayResume && (() => resumeAllAgents({}))}
      />
    )
  );
}
