import type { Place } from "./effect";

const DRIVE = /^(?:\/\/[?.]\/)?([a-z]):(?=\/|$)/i;

export function isDrivePath(path: string): boolean {
  return /^(?:[\\/]{2}[?.][\\/])?[a-z]:[\\/]/i.test(path);
}

/** The normal form is Git Bash's: `C:\x`, `c:/x` and `\\?\C:\x` are all `/c/x`. A relative path stays relative. */
export function fromWindowsPath(path: string): string {
  return path
    .replaceAll("\\", "/")
    .replace(DRIVE, (_, letter: string) => `/${letter.toLowerCase()}`)
    .replace(/^\/\/\?\/(?=\/)/, "");
}

/** Told from the folders' normal form, which is all that is stored. */
export function isOnWindows({ workspace, home = "" }: Place): boolean {
  return /^\/[a-z]\/users\//i.test(home) || /^\/[c-h]\//.test(workspace);
}

/** On Windows, which ignores case, the normal form with the workspace and the home spelled as they are registered. */
export function nativePath(path: string, place: Place): string {
  if (!isOnWindows(place)) return path;
  const normal = fromWindowsPath(path);
  for (const folder of [place.workspace, place.home ?? place.workspace]) {
    const start = normal.slice(0, folder.length + 1).toLowerCase();
    if (start === folder.toLowerCase() || start === `${folder.toLowerCase()}/`)
      return folder + normal.slice(folder.length);
  }
  return normal;
}

/** The variables by which Windows names a user's folders. */
export function windowsFolders(home: string): Record<string, string> {
  const local = `${home}/AppData/Local`;
  return {
    USERPROFILE: home,
    APPDATA: `${home}/AppData/Roaming`,
    LOCALAPPDATA: local,
    TEMP: `${local}/Temp`,
    TMP: `${local}/Temp`,
  };
}
