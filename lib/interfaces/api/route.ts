import type { UseCaseName } from "../../features/use-cases";

export interface Route {
  method: "GET" | "POST" | "PATCH";
  path: string;
  useCase: UseCaseName;
  summary: string;
  status: 200 | 201;
  /** Its body may be YAML too. */
  takesYaml?: boolean;
  /** Its body is a file, which the use case gets as `file`, in base64. */
  takesFile?: boolean;
  /** Its use case gives a `Download`. */
  givesFile?: boolean;
}

const routeFor =
  (method: Route["method"], status: Route["status"] = 200) =>
  (path: string, useCase: UseCaseName, summary: string): Route => ({
    method,
    path,
    useCase,
    summary,
    status,
  });

export const get = routeFor("GET");
export const post = routeFor("POST");
export const create = routeFor("POST", 201);
export const patch = routeFor("PATCH");
export const download = (...route: Parameters<typeof get>): Route => ({ ...get(...route), givesFile: true });
