import { AGENT_CLIENTS } from "./agent-clients";
import { ARCHIVES } from "./archives";
import { BUILD_TOOLS } from "./build-tools";
import { BUILTINS } from "./builtins";
import { CLOUD } from "./cloud";
import { CONTAINERS } from "./containers";
import { DATA_TOOLS } from "./data-tools";
import { DATABASES } from "./databases";
import { FILES } from "./files";
import { FIND } from "./find";
import { FORGES } from "./forges";
import { FORMATTERS } from "./formatters";
import { GIT } from "./git/git";
import { HTTP_CLIENTS } from "./http-clients";
import { INFRASTRUCTURE } from "./infrastructure";
import { INTERPRETERS } from "./interpreters";
import { JAVASCRIPT_PACKAGES } from "./javascript-packages";
import { KUBERNETES } from "./kubernetes";
import { LANGUAGE_PACKAGES } from "./language-packages";
import { MIGRATIONS } from "./migrations";
import { MOBILE } from "./mobile";
import type { Program } from "./program";
import { REMIT } from "./remit";
import { REMOTE_CLIENTS } from "./remote-clients";
import { SCAFFOLDERS } from "./scaffolders";
import { SECRET_STORES } from "./secret-stores";
import { SERVICES } from "./services";
import { SHARING } from "./sharing";
import { SHELLS } from "./shells";
import { STREAM_EDITORS } from "./stream-editors";
import { SYSTEM } from "./system";
import { TEXT } from "./text";
import { TOOLCHAINS } from "./toolchains";
import { VERSION_CONTROL } from "./version-control";
import { WINDOWS } from "./windows";
import { WRAPPERS } from "./wrappers";

/** Every program that analysis knows. Any other is opaque. */
export const PROGRAMS: readonly Program[] = [
  ...AGENT_CLIENTS,
  ...ARCHIVES,
  ...BUILD_TOOLS,
  ...BUILTINS,
  ...CLOUD,
  ...CONTAINERS,
  ...DATA_TOOLS,
  ...DATABASES,
  ...FILES,
  ...FIND,
  ...FORGES,
  ...FORMATTERS,
  ...GIT,
  ...HTTP_CLIENTS,
  ...INFRASTRUCTURE,
  ...INTERPRETERS,
  ...JAVASCRIPT_PACKAGES,
  ...KUBERNETES,
  ...LANGUAGE_PACKAGES,
  ...MIGRATIONS,
  ...MOBILE,
  ...REMIT,
  ...REMOTE_CLIENTS,
  ...SCAFFOLDERS,
  ...SECRET_STORES,
  ...SERVICES,
  ...SHARING,
  ...SHELLS,
  ...STREAM_EDITORS,
  ...SYSTEM,
  ...TEXT,
  ...TOOLCHAINS,
  ...VERSION_CONTROL,
  ...WINDOWS,
  ...WRAPPERS,
];
