/** Who is connecting, to which project, and with which settings. */
import { randomUUID } from "node:crypto";
import { IdentityService, ProjectService } from "@lakehouse/proto/v1";
import { type Call, type Channel, createClient } from "@lakehouse/rpc";
import { hasReason } from "@lakehouse/runtime/errors";
import { dialect, initialVariables, type Variables, withVariable } from "../sessions/variables.ts";
import { WireError } from "./wire-error.ts";

export interface Knock extends Pick<Call, "token" | "peer" | "signal"> {
  processId: number;
  parameters: Map<string, string>;
}

/** The token is checked again with every statement. */
export interface Login extends Pick<Knock, "token" | "peer" | "processId"> {
  name: string;
  project: string;
  defaultSchema: string;
  variables: Variables;
}

export type LogIn = (knock: Knock) => Promise<Login>;

export function createLogIn(catalog: Channel, admit: (call: Call) => Promise<void>): LogIn {
  const identity = createClient(IdentityService, catalog);
  const projects = createClient(ProjectService, catalog);

  return async ({ token, peer, signal, processId, parameters }) => {
    const call = { token, peer, signal, requestId: randomUUID() };
    const name = parameters.get("user")?.toLowerCase() ?? "";
    const database = parameters.get("database")?.toLowerCase();
    // Clients put the user's name where no database is given.
    const project = database && database !== name ? database : "lake";
    const { principal } = await admit(call)
      .then(() => identity.getCaller({}, call))
      .catch((error) => (hasReason(error, "UNAUTHENTICATED") ? { principal: undefined } : Promise.reject(error)));
    if (principal?.name !== name) {
      const hint = "The user is your email or a service account's name, and the password is one of its tokens.";
      throw new WireError("28P01", `The password is no valid token of "${name}".`, hint);
    }
    await projects.listSchemas({ project, pageSize: 1 }, call).catch((error) => {
      throw hasReason(error, "NOT_FOUND") ? new WireError("3D000", error.message, "The database is a project.") : error;
    });
    const variables = [...settingsIn(parameters)].reduce<Variables>((all, each) => withVariable(all, ...each), {
      ...initialVariables,
      [dialect]: principal.wireDialect || "postgres",
    });
    return { token, peer, processId, name, project, defaultSchema: principal.defaultSchema || "main", variables };
  };
}

/** `options` wins, so that a user can overrule what their driver always sends, such as its time zone. */
function settingsIn(parameters: Map<string, string>): Map<string, string> {
  const direct = [...parameters].filter(([name]) => !/^(user|database|options|_pq_\..*)$/.test(name));
  const words = (parameters.get("options")?.match(/(\\.|\S)+/gs) ?? []).filter((word) => word !== "-c");
  const options = words.map((word): [string, string] => {
    const [name = "", ...value] = word.replace(/^(-c|--)|\\(.)/gs, "$2").split("=");
    return [name.replaceAll("-", "_"), value.join("=")];
  });
  return new Map([...direct, ...options].map(([name, value]) => [name.toLowerCase(), value]));
}
