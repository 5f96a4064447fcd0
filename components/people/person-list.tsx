import { Ban, KeyRound, Mail } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Avatar } from "@/components/identity/avatar";
import { Badge } from "@/components/ui/badge";
import { counted } from "@/components/ui/words";
import type { UserView } from "@/lib/features/identity/users";
import { ROLE_WORDS } from "./roles";

/** Nothing for an ordinary, active account. */
export function PersonBadge({ person }: { person: UserView }): ReactNode {
  if (person.erased) return <Badge label="Erased" icon={Ban} />;
  if (person.disabled) return <Badge label={person.ungrouped ? "No group" : "Disabled"} icon={Ban} />;
  if (person.hasPassword || person.singleSignOn) return null;
  return person.tokens.length > 0 ? (
    <Badge label="Token only" icon={KeyRound} />
  ) : (
    <Badge label="Invited" tone="accent" icon={Mail} />
  );
}

export function PersonList({ people, viewerId }: { people: UserView[]; viewerId: string }): ReactNode {
  return (
    <ul className="divide-y">
      {people.map((person) => (
        <li key={person.id} className="hover:bg-sunken relative flex items-center gap-3 px-4 py-2.5 text-sm">
          <Avatar name={person.name} />
          <div className="min-w-0 grow">
            <p className="truncate">
              <Link href={`/people/${person.id}`} prefetch={false} className="row-link font-medium">
                {person.name}
              </Link>
              {person.id === viewerId && <span className="text-muted"> (you)</span>}
            </p>
            <p className="text-muted truncate text-xs">{person.email}</p>
          </div>
          <span className="flex shrink-0 items-center gap-x-7 gap-y-0.5 max-sm:flex-col-reverse max-sm:items-end">
            <PersonBadge person={person} />
            <span className="sm:w-24">{ROLE_WORDS[person.role].label}</span>
          </span>
          <span className="text-muted w-20 shrink-0 text-right max-sm:hidden">
            {counted(person.tokens.length, "token")}
          </span>
        </li>
      ))}
    </ul>
  );
}
