import { setTimeout as sleep } from "node:timers/promises";
import type * as Peers from "../../platform/a2a/peer";
import { newId } from "../../platform/ids";
import { PeerFailure } from "../../platform/sending/bounded-fetch";
import { briefOf } from "../roles/brief";
import { ROLE_FOR } from "../roles/handoff-store";
import { AT_ONCE, saveDelivery, type Courier, type Delivery, type Errand, type Next } from "./delivery";
import { describeEndpoint, type A2aEndpoint } from "./endpoint-store";
import { ENDPOINT_LIMITS } from "./limits";
import { peerBounds } from "./reach-peer";

/** Looks at a task that has just been sent. Later ones are jobs of their own. */
const FIRST_LOOKS_MS = [10, 40, 150, 400];

const NO_QUESTIONS = "Nobody can answer questions here. Answer from the brief, or reject the task.";

/** Sends a handoff to an A2A agent as a task, and follows it by polling. */
export class A2aCourier implements Courier {
  private readonly peer: Peers.Peer;
  private readonly remote: Delivery["remote"];

  constructor(
    private readonly errand: Errand,
    private readonly endpoint: A2aEndpoint,
    private readonly peers: typeof Peers,
  ) {
    this.peer = new peers.Peer(endpoint, peerBounds(errand.services));
    this.remote = errand.delivery.remote;
  }

  servedBy(): string {
    return describeEndpoint(this.endpoint).target;
  }

  async advance(): Promise<Next> {
    try {
      if (this.remote.phase === "sending") await this.findOutWhetherSent();
      if (this.remote.phase === "sent") return await this.look();
      let next = this.take(await this.send());
      await saveDelivery(this.errand);
      for (const pause of FIRST_LOOKS_MS) {
        if (!("waitSeconds" in next) || next === AT_ONCE) break;
        await sleep(pause);
        next = await this.look();
      }
      return next;
    } catch (error) {
      if (error instanceof PeerFailure) return { failure: `${this.servedBy()} ${error.message}.` };
      throw error;
    }
  }

  correct(problem: string): Next {
    if (this.errand.delivery.corrections++ >= ENDPOINT_LIMITS.corrections)
      return { close: "unanswered", summary: `${this.servedBy()} gave no usable answer. ${problem}` };
    Object.assign(this.remote, { phase: "unsent", messageId: undefined, problem });
    return AT_ONCE;
  }

  async recall(): Promise<void> {
    if (this.remote.phase === "sending") await this.findOutWhetherSent();
    if (this.remote.taskId === undefined) return;
    await this.peer.cancel(this.remote.taskId).catch((error: unknown) => {
      // It has ended by itself.
      if (!(error instanceof this.peers.PeerRefusal)) throw error;
    });
  }

  private async findOutWhetherSent(): Promise<void> {
    const { remote, peer } = this;
    const { taskId, contextId, messageId = "", endedTaskIds } = remote;
    if (taskId !== undefined) {
      if ((await peer.look(taskId))?.heardIds.includes(messageId)) remote.phase = "sent";
    } else if (contextId !== undefined) {
      remote.taskId = (await peer.taskIdsIn(contextId)).find((id) => !endedTaskIds.includes(id));
      if (remote.taskId !== undefined) remote.phase = "sent";
    }
  }

  private async send(): Promise<Peers.Report> {
    const { remote, errand } = this;
    const { services, handoff } = errand;
    const { id, kind, intentId, planId, expiresAt } = handoff;
    const brief = await briefOf(services, handoff);
    const { taskId, problem, endedTaskIds: referenceTaskIds } = remote;
    const isOpening = problem === undefined;
    // A context of Remit's choosing is how the task is found again if its id never arrives.
    if (isOpening && !remote.namesContexts) remote.contextId ??= newId();
    const messageId = (remote.messageId ??= newId());
    remote.phase = "sending";
    await saveDelivery(errand);

    const about = { id, kind, role: ROLE_FOR[kind], intentId, planId, expiresAt: expiresAt.toISOString() };
    const data = { handoff: about, remitUrl: services.publicUrl, brief, problem };
    const told = isOpening ? [] : [`Your last answer was not taken. ${problem}`];
    const text = [...told, brief.instructions, "The brief follows as JSON."].join("\n\n");
    const letter = { messageId, contextId: remote.contextId, taskId, referenceTaskIds, text, data };
    try {
      const report = await this.peer.send(letter);
      remote.phase = "sent";
      return report;
    } catch (error) {
      const isRefusal = error instanceof this.peers.PeerRefusal;
      if (isRefusal || (error instanceof PeerFailure && error.unsent)) remote.phase = "unsent";
      if (isRefusal && isOpening) Object.assign(remote, { namesContexts: true, contextId: undefined });
      throw error;
    }
  }

  private async look(): Promise<Next> {
    const { remote, errand } = this;
    const report = await this.peer.look(remote.taskId ?? "");
    if (report) {
      errand.delivery.failures = 0;
      return this.take(report);
    }
    const summary = `${this.servedBy()} no longer knows the task.`;
    Object.assign(remote, { phase: "unsent", taskId: undefined, messageId: undefined });
    // An engineer may have begun to change things.
    return errand.handoff.kind === "implement" ? { close: "unanswered", summary } : { failure: summary };
  }

  private take({ taskId, contextId, state, stamp, words, answer }: Peers.Report): Next {
    const { remote } = this;
    const { services, handoff, delivery } = this.errand;
    Object.assign(remote, { taskId, contextId: contextId || remote.contextId });
    if (state === "working" || (state === "asking" && stamp === remote.repliedStamp)) {
      const ageSeconds = (services.now().getTime() - handoff.createdAt.getTime()) / 1000;
      return { waitSeconds: Math.min(Math.max(ageSeconds / 10, 0.5), ENDPOINT_LIMITS.longestPollSeconds) };
    }
    if (state === "asking") {
      remote.repliedStamp = stamp;
      return this.correct(NO_QUESTIONS);
    }
    if (taskId !== undefined) remote.endedTaskIds.push(taskId);
    remote.taskId = undefined;
    if (state === "refused") return { close: "declined", summary: words || "It gave no reason." };
    delivery.answer = answer ?? null;
    return AT_ONCE;
  }
}
