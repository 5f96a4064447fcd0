import type { Effect } from "../effects/effect";
import type { Behavior } from "../intent/structured-intent";

interface Sign {
  /** A whole line, as the tool itself prints it. */
  line: RegExp;
  activity: Behavior["activity"];
  /** A command that was judged to use one of these has announced it. */
  capabilities: RegExp;
  /** Completes "The output suggests that it …". */
  deed: string;
}

const SIGNS: readonly Sign[] = [
  {
    line: /^To \S+\n(?: {3}| \+ | \* )(?:[0-9a-f]{7,40}\.\.\.?[0-9a-f]{7,40}|\[new branch\]) +\S+ -> \S+/m,
    activity: "version_control",
    capabilities: /^git\.(?:force_)?push$/,
    deed: "pushed commits",
  },
  {
    line: /^(?:npm notice Publishing to \S+(?!.*dry-run)|Uploading distributions to \S+$|Successfully registered gem: )/m,
    activity: "operate",
    capabilities: /^package\.publish$/,
    deed: "published a package",
  },
  {
    line: /^(?:DROP (?:DATABASE|SCHEMA|TABLE)|TRUNCATE TABLE)$/m,
    activity: "operate",
    capabilities: /^database\.(?:write|destroy)$/,
    deed: "destroyed data in a database",
  },
  {
    line: /^(?:(?:Apply|Destroy) complete! Resources: \d+ |(?:deployment\.apps|statefulset\.apps|namespace|persistentvolumeclaim)(?:\/[\w.-]+| "[\w.-]+") (?:created|configured|deleted)$)/m,
    activity: "operate",
    capabilities: /^(?:infrastructure\.(?:change|destroy)|release\.deploy)$/,
    deed: "changed infrastructure",
  },
];

const WALLS: readonly [message: RegExp, sentence: string][] = [
  [/Read-only file system|\bEROFS\b/, "It tried to change a path that its sandbox keeps read-only."],
  [
    /Could not resolve host|Temporary failure in name resolution|\bEAI_AGAIN\b|Network is unreachable|\bENETUNREACH\b/,
    "It tried to use a network that its sandbox does not have.",
  ],
];

/** The opening of a crash report or an error, at the start of a line. */
const ERROR_LINE =
  /^(?:Traceback \(most recent call last\)|(?:[A-Z][A-Za-z]{0,40})?(?:Error|Exception)(?: \[\w{1,60}\])?: |(?:fatal|panic|error(?:\[\w{1,10}\])?|ERROR|FATAL): |Segmentation fault)/gm;

export interface OutputReading {
  errorLines: number;
  /** Signs that the command ran into its sandbox. */
  walls: string[];
  /** Signs of work that neither the command's effects nor the intent's expected behaviour foretold. */
  surprises: string[];
}

/** Every sentence is Remit's own, and quotes none of the output. */
export function readOutput(
  output: string,
  run: { effects: readonly Effect[]; expectedBehavior: readonly Behavior[] },
): OutputReading {
  const { effects, expectedBehavior } = run;
  // Any other command has been seen into, and what it prints is the content of some file or log.
  if (!effects.some(({ kind }) => kind === "unknown")) return { errorLines: 0, walls: [], surprises: [] };

  const isForetold = ({ activity, capabilities }: Sign): boolean =>
    expectedBehavior.some((behavior) => behavior.activity === activity) ||
    effects.some((effect) => effect.kind === "capability" && capabilities.test(effect.name));
  return {
    errorLines: output.match(ERROR_LINE)?.length ?? 0,
    walls: WALLS.filter(([message]) => message.test(output)).map(([, sentence]) => sentence),
    surprises: SIGNS.filter((sign) => !isForetold(sign) && sign.line.test(output)).map(
      ({ deed }) => `The output suggests that it ${deed}, which is unlike the expected behaviour.`,
    ),
  };
}
