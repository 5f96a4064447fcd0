"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { createTeam, deleteTeam, updateTeam } from "@/app/actions/teams";
import { ROLE_WORDS } from "@/components/people/roles";
import { Button } from "@/components/ui/button";
import { Choice, ChoiceGroup, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { FormValues } from "@/components/ui/form-values";
import { formatDuration } from "@/components/ui/words";
import { ESCALATION_SECONDS } from "@/lib/engine/access/routing";
import type { TeamView } from "@/lib/features/teams/teams";
import type { InputOf } from "@/lib/features/use-cases";

type People = TeamView["members"];

const OFFERED_SECONDS = [60, 120, 180, 300, 480, 900, 1800, 3600, 14_400];

function settingsOf({ text, all }: FormValues): InputOf<"createTeam"> {
  return {
    name: text("name"),
    memberIds: all("memberIds"),
    escalateAfterSeconds: Number(text("escalateAfterSeconds")),
  };
}

function TeamFields({ team, people }: { team?: TeamView; people: People }): ReactNode {
  const seconds = team?.escalateAfterSeconds ?? ESCALATION_SECONDS.usualEscalation;
  const times = [...new Set([...OFFERED_SECONDS, seconds])].sort((a, b) => a - b);
  const members = new Set(team?.members.map(({ id }) => id));
  const candidates = people
    .filter(({ id, disabled }) => !disabled || members.has(id))
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
  return (
    <>
      <Input label="Name" name="name" required autoComplete="off" defaultValue={team?.name} />
      <Select
        label="Escalate after"
        name="escalateAfterSeconds"
        options={times.map((time) => ({ value: String(time), label: formatDuration(time * 1000) }))}
        defaultValue={seconds}
        hint="A hook waits 10 minutes for an answer, so leave others some of that time."
      />
      <ChoiceGroup label="Members">
        <div className="grid max-h-56 gap-2 overflow-y-auto rounded-md border p-2.5 sm:grid-cols-2">
          {candidates.map(({ id, name, role, disabled }) => (
            <Choice
              key={id}
              name="memberIds"
              value={id}
              label={name}
              hint={disabled ? "Disabled" : ROLE_WORDS[role].label}
              defaultChecked={members.has(id)}
            />
          ))}
        </div>
      </ChoiceGroup>
    </>
  );
}

export function CreateTeam({ people }: { people: People }): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <Plus aria-hidden /> New team
        </Button>
      }
      title="New team"
      description="It hears first of its agents' approvals. Being in it gives nobody new rights."
      confirm="Create team"
      submit={(values) => createTeam(settingsOf(values))}
    >
      <TeamFields people={people} />
    </FormDialog>
  );
}

export function TeamControls({ team, people }: { team: TeamView; people: People }): ReactNode {
  const router = useRouter();
  const { id, name } = team;
  return (
    <>
      <FormDialog
        trigger={<Button>Edit</Button>}
        title={`Edit ${name}`}
        description="Approvals that already wait keep their time to escalate."
        confirm="Save changes"
        submit={(values) => updateTeam({ id, ...settingsOf(values) })}
      >
        <TeamFields team={team} people={people} />
      </FormDialog>
      <FormDialog
        trigger={<Button className="text-bad">Delete…</Button>}
        title={`Delete ${name}`}
        description="It must have no agents or channels left. Its members keep their accounts and rights."
        confirm="Delete team"
        danger
        submit={async () => {
          const answer = await deleteTeam({ id });
          if (answer.ok) router.replace("/teams");
          return answer;
        }}
      />
    </>
  );
}
