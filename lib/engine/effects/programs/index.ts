import { ARCHIVES } from "./archives";
import { BUILTINS } from "./builtins";
import { FILES } from "./files";
import { FIND } from "./find";
import { FORGES } from "./forges";
import { GIT } from "./git/git";
import { HTTP_CLIENTS } from "./http-clients";
import { INTERPRETERS } from "./interpreters";
import { REMIT } from "./remit";
import { REMOTE_CLIENTS } from "./remote-clients";
import { SHELLS } from "./shells";
import { STREAM_EDITORS } from "./stream-editors";
import { TEXT } from "./text";
import { WRAPPERS } from "./wrappers";
import type { Program } from "./program";

/** Every program that analysis knows. Any other is opaque. */
export const PROGRAMS: readonly Program[] = [
  ...ARCHIVES,
  ...BUILTINS,
  ...FILES,
  ...FIND,
  ...FORGES,
  ...GIT,
  ...HTTP_CLIENTS,
  ...INTERPRETERS,
  ...REMIT,
  ...REMOTE_CLIENTS,
  ...SHELLS,
  ...STREAM_EDITORS,
  ...TEXT,
  ...WRAPPERS,
];
