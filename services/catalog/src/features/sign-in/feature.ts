import { type Feature, settingsOf } from "../../core/service/index.ts";
import { loginApi } from "./handlers.ts";
import { signInSettings } from "./settings.ts";

export const signIn: Feature = {
  settings: signInSettings,
  serves: [loginApi],
  signsIn: (catalog) => !!settingsOf(catalog, signInSettings).LAKEHOUSE_OIDC_ISSUER,
};
