import type { NetworkEffect } from "../../effects/effect";
import type { Findings } from "../findings";
import type { Facts } from "../judgement";
import { bareHost, isLoopback } from "../matching/addresses";
import { thisWould, type Situation } from "../situation";
import { guardrail } from "./guardrail";

const REMIT_API = guardrail("remit_api");
const REMIT_CONTROL = guardrail("remit_control");
const DEFAULT_PORT = 7340;
const REMIT_PROCESS = /^remit(-control|\.service| serve)?$/i;

function isRemitAddress({ host, port }: NetworkEffect, remit: Facts["remit"]): boolean {
  const remitPort = remit?.port ?? DEFAULT_PORT;
  const isSamePort = port === undefined ? remitPort === 80 || remitPort === 443 : port === remitPort;
  return isSamePort && (isLoopback(host) || (remit?.hosts.some((own) => bareHost(own) === host) ?? false));
}

/** An action may not call Remit's API, run its commands or stop it: each is a way to approve oneself. */
export function guardRemitService(situation: Situation, findings: Findings): void {
  for (const call of situation.calls) {
    if (!isRemitAddress(call, situation.input.facts.remit)) continue;
    findings.add(REMIT_API, () => ({
      message: `${thisWould(call, situation)}, which is Remit's own API.`,
      suggestion: "Ask the user for what you need; they can do it in Remit's panel.",
    }));
  }
  for (const effect of situation.capabilities) {
    const stops = effect.name === "process.kill" || effect.name === "service.control";
    if (effect.name !== "remit.control" && !(stops && REMIT_PROCESS.test(effect.target ?? ""))) continue;
    findings.add(REMIT_CONTROL, () => ({
      message: `${thisWould(effect, situation)}, and an agent never controls what guards it.`,
      suggestion: "Ask the user to run it. `remit check` and `remit explain` are open to you.",
    }));
  }
}
