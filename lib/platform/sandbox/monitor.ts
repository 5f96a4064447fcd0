import { readdir } from "node:fs/promises";
import { readOrNothing } from "./read-proc";
import type { LimitName, ResourceLimits, Usage } from "./sandbox";

/** Samples come quickly at first, so that a short command has some, and then settle at the longest gap. */
const FIRST_GAP_MS = 10;
const LONGEST_GAP_MS = 200;
/** Processes that are read at once. More would keep other work out of Node's few file threads. */
const AT_ONCE = 2;
/** Linux reports times in hundredths of a second, whatever its own clock. */
const TICKS_PER_SECOND = 100;

/** A process that has ended counts as nothing. Its parent takes over its time and its I/O. */
interface Sample {
  cpuSeconds: number;
  memoryBytes: number;
  readBytes: number;
  writtenBytes: number;
}

function numberAfter(label: string, text: string): number {
  return Number(new RegExp(`^${label}:\\s*(\\d+)`, "m").exec(text)?.[1] ?? 0);
}

async function sampleProcess(folder: string): Promise<Sample> {
  const stat = await readOrNothing(`${folder}/stat`);
  const io = await readOrNothing(`${folder}/io`);
  const status = await readOrNothing(`${folder}/status`);
  // After the name, which may hold anything: user and system time, its own and that of its ended children.
  const times = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 15);
  return {
    cpuSeconds: times.reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND,
    memoryBytes: numberAfter("VmRSS", status) * 1024,
    readBytes: numberAfter("read_bytes", io),
    writtenBytes: numberAfter("write_bytes", io) - numberAfter("cancelled_write_bytes", io),
  };
}

async function inTurn<Result>(
  folders: string[],
  read: (folder: string) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < folders.length; start += AT_ONCE)
    results.push(...(await Promise.all(folders.slice(start, start + AT_ONCE).map(read))));
  return results;
}

/** Counts shared pages once, which is slow to find out, so it only confirms what the quick sum suggests. */
async function exactMemory(folders: string[]): Promise<number> {
  const shares = await inTurn(folders, async (folder) => {
    const share = numberAfter("Pss", await readOrNothing(`${folder}/smaps_rollup`));
    return share || numberAfter("VmRSS", await readOrNothing(`${folder}/status`));
  });
  return shares.reduce((sum, kilobytes) => sum + kilobytes * 1024, 0);
}

/** Watches all processes of one sandbox from outside, through the sandbox's own `/proc`. */
export class Monitor {
  readonly usage: Usage = {
    cpuSeconds: 0,
    peakMemoryBytes: 0,
    readBytes: 0,
    writtenBytes: 0,
    peakProcesses: 1,
  };
  exceeded: LimitName | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly procFolder: string,
    /** Remit's own processes in there, which do not count against the limit on processes. */
    private readonly ownProcesses: number,
    private readonly limits: ResourceLimits,
    private readonly onExceeded: () => void,
  ) {
    this.sampleAfter(FIRST_GAP_MS);
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private sampleAfter(gap: number): void {
    this.timer = setTimeout(() => {
      void this.sample().then(() => {
        if (!this.stopped) this.sampleAfter(Math.min(gap * 1.5, LONGEST_GAP_MS));
      });
    }, gap);
  }

  private exceed(limit: LimitName): void {
    this.exceeded ??= limit;
    this.onExceeded();
  }

  /** It holds the totals of all that has ended, as long as the sandbox's first process is still there. */
  async sample(): Promise<void> {
    const { usage, limits } = this;
    const names = await readdir(this.procFolder).catch(() => []);
    // Parents come first, so that a child that ends meanwhile is missed once, and never counted twice.
    const pids = names
      .map(Number)
      .filter(Number.isInteger)
      .sort((a, b) => a - b);
    const folders = pids.map((pid) => `${this.procFolder}/${pid}`);
    usage.peakProcesses = Math.max(usage.peakProcesses, pids.length - this.ownProcesses);
    if (usage.peakProcesses > limits.processes) return this.exceed("processes");

    const samples = await inTurn(folders, sampleProcess);
    const total = (key: keyof Sample): number => samples.reduce((sum, sample) => sum + sample[key], 0);
    const memory =
      total("memoryBytes") > limits.memoryBytes ? await exactMemory(folders) : total("memoryBytes");
    usage.peakMemoryBytes = Math.max(usage.peakMemoryBytes, memory);
    for (const key of ["cpuSeconds", "readBytes", "writtenBytes"] as const)
      usage[key] = Math.max(usage[key], total(key));

    if (usage.peakMemoryBytes > limits.memoryBytes) this.exceed("memoryBytes");
    else if (usage.cpuSeconds > limits.cpuSeconds) this.exceed("cpuSeconds");
    else if (usage.writtenBytes >= limits.diskBytes) this.exceed("diskBytes");
  }
}
