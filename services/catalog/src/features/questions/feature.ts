/** Drafts SQL from a question in plain words. */

import { QuestionService } from "@lakehouse/proto/lakehouse/v1/questions_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { questionHandlers } from "./handlers.ts";
import { modelSettings } from "./settings.ts";

export const questions: Feature = {
  settings: modelSettings,
  serves: (catalog) => [implement(QuestionService, questionHandlers(catalog), { callers: ["gateway"] })],
};
