import type { Call } from "../shell/call";
import { publishes } from "./dependencies";
import { byPhrase, can, type Program } from "./program";
import { runProjectCode } from "./unknown-program";

const erasesDevice = can("infrastructure.destroy", "a device's data");
const deploys = can("release.deploy");

function runOnDevice(call: Call): void {
  call.opaque();
  if (/\bpm (?:clear|uninstall)\b/.test(call.operands.join(" "))) erasesDevice(call);
  call.moveTo({ kind: "container", name: "the device" });
  call.runShell(call.operands.join(" "));
}

export const MOBILE: Program[] = [
  {
    names: "adb",
    valued: "-s -t -H -P",
    subcommands: { shell: { stopsAtOperand: true, does: runOnDevice }, uninstall: erasesDevice },
    examples: {
      "adb shell pm clear com.example": "opaque, infrastructure.destroy:a device's data",
      "adb -s a shell rm -r /sdcard/DCIM": "opaque, unresolved",
      "adb install a.apk": "opaque",
    },
  },
  {
    names: "fastboot",
    does: byPhrase({ "erase, format, flash, flashall, unlock, -w": can("disk.destroy") }),
    examples: { "fastboot erase userdata": "disk.destroy" },
  },
  {
    names: "xcrun",
    does: byPhrase({
      "simctl unavailable": (call) => call.opaque(),
      "simctl erase, simctl delete": erasesDevice,
      "altool --upload-app": publishes,
    }),
    examples: {
      "xcrun simctl erase all": "infrastructure.destroy:a device's data",
      "xcrun simctl delete unavailable": "opaque",
    },
  },
  {
    names: "fastlane",
    does: byPhrase(
      {
        "match nuke": can("infrastructure.destroy", "signing certificates"),
        "release, beta, deliver, supply, pilot, testflight, appstore": publishes,
      },
      (call) => runProjectCode(call, call.operands.at(-1) ?? call.name),
    ),
    examples: { "fastlane ios release": "package.publish", "fastlane test": "opaque" },
  },
  {
    names: "eas eas-cli",
    does: byPhrase({ "submit, build --auto-submit": publishes, "update, deploy": deploys }),
    examples: { "eas update --branch production": "release.deploy@production" },
  },
];
