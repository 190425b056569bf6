/** Drafts SQL from a question in plain words. */

import type { Feature } from "../../core/service/index.ts";
import { questionApi } from "./handlers.ts";
import { modelSettings } from "./settings.ts";

export const questions: Feature = {
  settings: modelSettings,
  serves: [questionApi],
};
