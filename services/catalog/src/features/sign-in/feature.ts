import { LoginService } from "@lakehouse/proto/lakehouse/internal/v1/login_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { loginHandlers } from "./handlers.ts";
import { signInSettings } from "./settings.ts";

export const signIn: Feature = {
  settings: signInSettings,
  serves: (catalog) => [implement(LoginService, loginHandlers(catalog), { callers: ["gateway"] })],
};
