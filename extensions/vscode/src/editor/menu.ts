import { commands, QuickPickItemKind, window, type QuickPickItem } from "vscode";
import { counted } from "@/components/ui/words";
import type { Sight } from "../core/look";
import { canBeStarted } from "../core/owned-server";
import { forLabel } from "../core/plain-text";
import { stateOf } from "../core/status-words";
import { serverAddress } from "./settings";
import type { View } from "./view";

type Choice = QuickPickItem & { run?: () => unknown };

function command(label: string, name: string, ...args: unknown[]): Choice {
  return { label, run: () => commands.executeCommand(name, ...args) };
}

function choicesFor(sight: Sight, view: View): Choice[] {
  switch (sight.state) {
    case "misconfigured":
      return [];
    case "away":
      return canBeStarted(serverAddress()) ? [command("$(play) Start the server", "remit.startServer")] : [];
    case "signed_out":
      return [
        command("$(account) Sign in", "remit.signIn"),
        command("$(key) Sign in with a token", "remit.signInWithToken"),
      ];
    case "connected":
      return [
        {
          ...command("$(inbox) Approvals", "remit.showApprovals"),
          description: `${counted(sight.pending, "approval")} waiting`,
        },
        ...sight.intents.map((intent) => ({
          label: `$(list-tree) ${forLabel(intent.structured.what)}`,
          description: forLabel(`${intent.ref} · ${stateOf(intent)} · ${intent.agentName}`),
          run: () => view.show(`/intents/${intent.id}`),
        })),
        command("$(history) Replay a run", "remit.showRuns"),
        { label: "", kind: QuickPickItemKind.Separator },
        command("$(link-external) Open the panel in a browser", "remit.openPanel"),
        command("$(sign-out) Sign out", "remit.signOut"),
      ];
  }
}

/** What can be done as things stand. It opens from the status bar. */
export async function showMenu(sight: Sight, view: View, ownsServer: boolean): Promise<void> {
  const choices = [
    ...choicesFor(sight, view),
    ...(ownsServer ? [command("$(debug-stop) Stop the server", "remit.stopServer")] : []),
    command("$(gear) Settings", "workbench.action.openSettings", "@ext:remit-control.remit"),
  ];
  const placeHolder = forLabel(sight.state === "connected" ? `${sight.name} at ${sight.url}` : sight.why);
  await (await window.showQuickPick(choices, { title: "Remit", placeHolder }))?.run?.();
}
