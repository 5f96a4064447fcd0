import { BUILTINS } from "./builtins";
import { FILES } from "./files";
import type { Program } from "./program";
import { REMIT } from "./remit";
import { SHELLS } from "./shells";
import { WRAPPERS } from "./wrappers";

export const PROGRAMS: readonly Program[] = [...BUILTINS, ...FILES, ...REMIT, ...SHELLS, ...WRAPPERS];
