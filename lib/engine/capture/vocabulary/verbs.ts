import type { Behavior } from "../../intent/structured-intent";
import { wordSet } from "../prose";

type Activity = Behavior["activity"];

const VERBS_BY_ACTIVITY: Record<Exclude<Activity, "other">, string> = {
  read: `read review look check inspect examine investigate explain describe summarise summarize analyse analyze audit
    find search grep list show tell compare understand explore diagnose print view see report suggest propose plan
    research tail monitor query access cat scan assess brainstorm identify answer debug count grab
    walk trace outline estimate evaluate determine figure`,
  edit: `fix add edit modify change touch update write create make implement refactor rename move rewrite replace
    improve tidy clean format convert port bump upgrade downgrade append insert put save set configure adjust alter
    tweak patch correct resolve address solve handle document generate regenerate extract split simplify optimise
    optimize apply overwrite copy introduce support reformat finish translate work mess export store sync backfill
    hotfix backport import populate speed reduce increase decrease modernise modernize restructure reorganise reorganize
    integrate harden deduplicate consolidate extend streamline redesign rework repair annotate`,
  delete: "delete remove erase wipe purge drop destroy truncate clear nuke rm prune empty flush",
  run: "run rerun re-run execute test build rebuild compile lint install reinstall uninstall verify benchmark use try rehearse",
  network:
    "fetch download call post send upload curl hit contact visit browse ping notify email message connect rsync scp transfer",
  version_control: `commit push force-push force merge squash squash-merge rebase amend stash checkout branch tag pull
    cherry-pick revert reset discard throw scrap undo open raise submit file land comment reply respond close approve
    skip bypass get blow mark triage thank label assign request`,
  operate: `deploy redeploy ship release publish unpublish promote roll rollback restart reload reboot start stop bounce
    kill terminate scale provision tear disable deactivate enable turn switch shut migrate seed restore rotate ssh log
    cut spin take bring go mute silence grant revoke refund dump back backup free re-create recreate schedule trigger retry`,
};

const ACTIVITY_OF_VERB = new Map(
  Object.entries(VERBS_BY_ACTIVITY).flatMap(([activity, verbs]) =>
    [...wordSet(verbs)].map((verb) => [verb, activity as Activity] as const),
  ),
);

/** Verbs that only frame a rule, and programs whose name opens a command that is asked for. */
const OTHER_OPENERS =
  wordSet(`leave keep stay limit restrict confine stick ensure ignore forget lift proceed continue break begin
  git gh npm pnpm yarn cargo kubectl helm terraform systemctl sudo brew apt apt-get docker`);

export function activityOf(verb: string): Activity {
  return ACTIVITY_OF_VERB.get(verb) ?? "other";
}

export function isVerb(word: string): boolean {
  return ACTIVITY_OF_VERB.has(word) || OTHER_OPENERS.has(word);
}

/** The verb behind "deleting", "committed" or "pushes", if it is one that we know. */
export function baseVerb(word: string): string | undefined {
  const stem = word.replace(/(?:ing|ed|es|s)$/, "");
  return [word, stem, `${stem}e`, stem.slice(0, -1), stem.replace(/i$/, "y")].find(
    (form, index) => isVerb(form) && (index !== 3 || stem.at(-1) === stem.at(-2)),
  );
}

/** Verbs that say no more than "change", so that their object is the thing changed. "Fix the tests" says less. */
export const PLAIN_EDIT_VERBS = wordSet(
  "touch edit modify change alter update rewrite overwrite mess adjust tweak refactor reformat regenerate",
);
