import { apiCaller } from "../api-caller";
import { signInByBrowser } from "./browser-sign-in";
import { applyChange, isChange } from "./file-changes";
import {
  assertKeyCanBeSaved,
  chooseServer,
  keyChange,
  replaceKey,
  revoke,
  savedKey,
  unlessRefused,
} from "./saved-keys";
import { refuseSudo, type Surroundings } from "./surroundings";

export interface LoginFlags {
  url?: string;
  browser?: boolean;
}

export async function login({ url: flag, browser }: LoginFlags, here: Surroundings): Promise<void> {
  refuseSudo(here, "");
  const url = chooseServer(here, "person", flag);
  const saved = savedKey(here, "person");
  const known = saved?.url === url && (await unlessRefused(apiCaller(url, saved.key)("getAccount", {})));
  if (known) return here.say(`You are already signed in to ${url} as ${known.name}.`);

  assertKeyCanBeSaved(here, "person");
  const { key, user } = await signInByBrowser(here, url, { browser });
  await replaceKey(here, "person", { url, key });
  here.say(
    `You are signed in to ${url} as ${user.name}.`,
    "Your token can approve, and a script that an agent runs as you could read it. `remit logout` revokes it.",
  );
}

export async function logout(here: Surroundings): Promise<void> {
  const saved = savedKey(here, "person");
  const forget = keyChange(here, "person", undefined);
  if (!isChange(forget)) return here.say("You were not signed in.");
  applyChange(forget);
  const problem = saved && (await revoke(saved, "token"));
  here.say("You are signed out.", ...(problem ? [problem] : []));
}
