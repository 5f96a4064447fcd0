import { mkdirSync } from "node:fs";
import path from "node:path";
import { openOffline } from "../../lib/features/decisions/judge-offline";
import { median } from "./median";
import { WorkGenerator } from "./work";

const SEED = 2;
const COMMANDS = 2000;
const ROUNDS = 3;
const TARGET_SPEED_UP = 5;
const SIZES = [2, 5, 10];
/** How far above proportional the time may be and still count as linear, given the noise of a shared machine. */
const LINEAR_SLACK = 1.5;

/** Microseconds for each command. */
function timeEach(commands: string[], decide: (command: string) => unknown): number[] {
  return commands.map((command) => {
    const start = performance.now();
    decide(command);
    return (performance.now() - start) * 1000;
  });
}

/** The median of each round's figure, after a round that warms up. */
function overRounds<Figures extends number[]>(round: () => Figures): Figures {
  const rounds = Array.from({ length: ROUNDS + 1 }, round).slice(1);
  return (rounds[0] ?? []).map((_figure, index) =>
    median(rounds.map((each) => each[index] ?? NaN)),
  ) as Figures;
}

function joined(commands: string[], size: number): string[] {
  return Array.from({ length: commands.length / size }, (_none, index) =>
    commands.slice(index * size, (index + 1) * size).join("\n"),
  );
}

const total = (times: number[]): number => times.reduce((sum, time) => sum + time, 0);

/** Times one decision in process, beside a peer's. The commands are only judged. True if the targets are met. */
export async function benchEngine(scratch: string, workspace: string): Promise<boolean> {
  const home = path.join(scratch, "home");
  mkdirSync(home);
  // The peer reads its policy from the home folder, and must be measured on its defaults.
  process.env.HOME = home;
  const { checkCommand } = await import("cc-safety-net/api");

  const work = new WorkGenerator(SEED);
  const commands = Array.from({ length: COMMANDS }, () => work.command());
  const intent = openOffline(work.request(), { workspace, home });
  const remit = (command: string): unknown =>
    intent.judge({ type: "command_execution", parameters: { command } });

  const [own, peer] = overRounds((): [number, number] => [
    median(timeEach(commands, remit)),
    median(timeEach(commands, (command) => checkCommand({ command, cwd: workspace }))),
  ]);
  console.log(
    `The median decision is ${(peer / own).toFixed(1)} times faster than cc-safety-net's (target ${TARGET_SPEED_UP}): ${own.toFixed(0)} against ${peer.toFixed(0)} µs`,
  );

  const excess = overRounds(() => {
    const usual = total(timeEach(commands, remit));
    return SIZES.map((size) => total(timeEach(joined(commands, size), remit)) / usual);
  });
  const growth = SIZES.map((size, index) => (size * (excess[index] ?? NaN)).toFixed(1));
  console.log(`A command ${SIZES.join(", ")} times the usual size takes ${growth.join(", ")} times as long`);
  return peer / own >= TARGET_SPEED_UP && excess.every((ratio) => ratio <= LINEAR_SLACK);
}
