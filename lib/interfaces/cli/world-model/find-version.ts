import { ApiCallError, type ApiCaller } from "../api-caller";

/** Nothing for a version that this server never had, such as one that a file from elsewhere states. */
export async function textOfVersion(api: ApiCaller, version: string): Promise<string | undefined> {
  try {
    return (await api("getWorldModel", { version })).yaml;
  } catch (error) {
    if (error instanceof ApiCallError && error.code === "not_found") return undefined;
    throw error;
  }
}
