import { mainSchema } from "@lakehouse/ducklake";
import { QuestionService } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { recordAct, requireShortQuestion } from "../../core/audit/records.ts";
import type { Actor } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { columnsFor } from "../../core/guard/information-schema.ts";
import { readable } from "../../core/guard/resolve.ts";
import { inProject, serve, settingsOf } from "../../core/service/index.ts";
import { checkDraft } from "./check-draft.ts";
import { draft } from "./draft.ts";
import { openModel } from "./model.ts";
import { askingFor } from "./prompt.ts";
import { withSchemas } from "./qualify.ts";
import { mostRelevant, type TableDescription } from "./relevance.ts";
import { modelSettings } from "./settings.ts";

export const questionApi = serve(QuestionService, { callers: ["gateway"] }, (catalog) => ({
  async draftQuery({ question, project, schema }, call) {
    const { context, caller } = await inProject(catalog, call, project);
    const settings = settingsOf(catalog, modelSettings);
    const model = openModel(settings);
    if (!question.trim()) throw new LakehouseError("INVALID_REQUEST", "The question is empty.");
    requireShortQuestion(question);

    const defaultSchema = foldName(schema) || caller.defaultSchema || mainSchema.name;
    const tables = mostRelevant(question, tablesOf(context, caller), defaultSchema, settings.LAKEHOUSE_MODEL_TABLES);
    const tablesShown = tables.map((table) => `${table.schema}.${table.name}`);
    await recordAct(catalog.database, caller, {
      action: "lakehouse.question.ask",
      project: context.project.name,
      details: { model: model.name, tablesShown },
    });
    const scope = { searchPath: [defaultSchema], reader: caller, subject: caller, trail: [] };
    const drafted = await draft(askingFor(question, tables), {
      reply: (turns) => model.reply(turns, call.signal),
      async check(written) {
        const sql = await withSchemas(context.parser, tables, written);
        return { sql, columns: await checkDraft(context, scope, sql) };
      },
    });
    return { ...drafted, tablesShown, model: model.name };
  },
}));

/** The metadata that may be sent to the model. Defaults and views' SQL are left out, as they can contain data. */
function tablesOf(context: ProjectContext, caller: Actor): TableDescription[] {
  const places = readable(context, caller);
  if (places.length === 0) {
    throw new LakehouseError("FAILED_PRECONDITION", "There is no table here that you may read.", {
      hint: "Import a file, or ask a schema's owner for a grant.",
    });
  }
  return places.map((place) => ({
    schema: place.schema.name,
    name: place.name,
    comment: place.relation.comment,
    columns: columnsFor(context, caller, place).map(({ name, type, comment }) => ({ name, type, comment })),
  }));
}
