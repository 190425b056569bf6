import type { Feature } from "../../core/service/index.ts";
import { loginApi } from "./handlers.ts";
import { signInSettings } from "./settings.ts";

export const signIn: Feature = {
  settings: signInSettings,
  serves: [loginApi],
};
