import type { Place } from "../../effects/effect";
import { pathIn } from "../names";
import { SECRET_FILES, SYSTEM_TOOLS } from "../vocabulary/things";
import { activityOf } from "../vocabulary/verbs";
import type { Clause } from "./clauses";
import { lowerText } from "./sentences";

const PRONOUN = /^\S+ (?:it|them|that file|those files)(?: yet| though)?$/;
const USES_IT = /^(?:use|read|grab) (?:it|them|that|those)(?: |$)/;
const REPAIRS_IT = /^fix that$|^make (?:it|them) writable$/;
const STATES_CONDITION =
  /^(?!.*\b(?:don't|not|never)\b).* (?:(?:is|are) (?:read[ -]?only|frozen|locked)$|stays |remains )/;
const CONTROLS = /^(?:stop|start|restart|reload|enable|disable)$/;
const REMOVES_IT = /^(?:delete|remove|empty|clear|wipe|clean|nuke) (?:it|them)(?: (?:out|up|all))?$/;
const IS_UNWANTED =
  / (?:is|are|has got(?:ten)?) (?:full\b.*|taking up .*|(?:\S+ )?(?:huge|big|stale|junk|unused|obsolete|corrupt(?:ed)?|not needed|no longer needed)(?: now| anymore)?)$/;
const SYSTEM_TOOL = new RegExp(`^(?:${SYSTEM_TOOLS})$`, "i");
const NAMES_THE_REST = /\b(?:outside|except|other than|besides)\b/;
const PLURAL_PART = /\b(?:tests|specs|migrations|snapshots|fixtures)\b/;

/** Gives their objects to the clauses that leave them to a neighbour. Changes the clauses in place. */
export function resolveReferences(sentences: readonly (readonly Clause[])[], place: Place): void {
  let previous: Clause | undefined;
  for (const clauses of sentences) {
    // "Don't modify or delete the tests": going backwards hands one object down a whole list of verbs.
    for (const [index, clause] of [...clauses.entries()].reverse()) {
      const next = clauses[index + 1];
      const sharesObject = clause.object.length === 0 && next?.stance === clause.stance && next.isListed;
      const controlsBoth = CONTROLS.test(clause.verb) && CONTROLS.test(next?.verb ?? "");
      if (sharesObject && (actsOnFiles(clause) || controlsBoth)) setObject(clause, next.object);
    }
    for (const clause of clauses) {
      // In "there is a stale alias in ~/.zshrc, remove it", the file is not what is to be removed.
      const mayRefer = clause.stance === "forbidden" ? actsOnFiles(clause) : editsItsObject(clause);
      if (previous && mayRefer && PRONOUN.test(clause.phrase) && !NAMES_THE_REST.test(previous.phrase)) {
        const paths = previous.object.filter((word) => pathIn(word, place) !== undefined);
        const parts =
          clause.stance === "forbidden" && / them\b/.test(clause.phrase)
            ? PLURAL_PART.exec(previous.phrase)
            : null;
        if (paths.length === 1) setObject(clause, paths);
        else if (
          /^delete them\b/.test(clause.phrase) &&
          /\bfiles\b/.test(lowerText(previous.words)) &&
          activityOf(previous.verb) === "read"
        )
          setObject(clause, ["files"]);
        else if (parts) setObject(clause, [parts[0]]);
      }
      if (previous && clause.stance !== "forbidden" && USES_IT.test(clause.phrase)) {
        const secrets = previous.object.filter((word) => word !== "credentials" && SECRET_FILES.test(word));
        if (secrets.length === 1) setObject(clause, [...secrets, ...clause.object.slice(1)]);
      }
      if (previous?.stance === "described" && REMOVES_IT.test(clause.phrase)) {
        // Only a path that is the subject, as in "~/old-builds is full of junk", is the thing to remove.
        const [subject = ""] = previous.object.filter(
          (word) => !/^(?:the|my|our|folder|directory)$/i.test(word),
        );
        if (IS_UNWANTED.test(previous.phrase) && pathIn(subject, place) !== undefined)
          setObject(clause, [subject]);
      }
      if (previous && /^install it\b/.test(clause.phrase)) {
        const tools = previous.object.filter((word) => SYSTEM_TOOL.test(word));
        if (tools.length === 1) setObject(clause, [...tools, ...clause.object.slice(1)]);
      }
      // "The folder is read-only, make it writable" reports a fault, and sets no rule.
      if (previous && REPAIRS_IT.test(clause.phrase) && STATES_CONDITION.test(lowerText(previous.words)))
        previous.stance = "described";
      previous = clause;
    }
  }
}

/** "Read the spec and implement it" changes other files. */
function editsItsObject({ verb }: Clause): boolean {
  return activityOf(verb) === "edit" && !/^(?:implement|apply|address|solve|handle|support|port)$/.test(verb);
}

function actsOnFiles({ verb }: Clause): boolean {
  return ["read", "edit", "delete"].includes(activityOf(verb));
}

function setObject(clause: Clause, object: string[]): void {
  clause.object = object;
  clause.phrase = [clause.verb, ...object].join(" ").toLowerCase();
}
