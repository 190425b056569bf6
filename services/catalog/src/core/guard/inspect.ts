/** Hands parts of a statement to DuckDB's parser, and refuses what may not stand in anyone's SQL. */
import { allowedFunctions, allowedTableFunctions, builtInViews } from "@lakehouse/engine";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { FunctionUse, Outline, Range } from "@lakehouse/sql";
import { errorAt, type Piece, positionIn, type Source, type Span, sourceOffset, splice } from "@lakehouse/sql";
import { didYouMean } from "../governance/near-names.ts";
import type { ProjectContext } from "./context.ts";

/** Names that start with this are the guard's own. */
export const ownPrefix = "__lakehouse_";

/** The one table function that the guard replaces. */
export const changesFunction = "table_changes";

/** The outline of the query that the pieces make, with offsets in the source. */
export async function outlineOf({ parser }: ProjectContext, source: Source, pieces: Piece[]): Promise<Outline> {
  const { text, spans } = splice(source.text, pieces);
  const outline = await traced(source, spans, parser.outline(text));
  const place = <T extends { offset?: number }>(parts: T[]): T[] =>
    parts.map((part) => ({ ...part, offset: sourceOffset(spans, part.offset ?? -1) ?? -1 }));
  return {
    ...outline,
    relations: place(outline.relations),
    functions: place(outline.functions),
    tableFunctions: place(outline.tableFunctions),
    longColumns: place(outline.longColumns),
    unnamedItems: place(outline.unnamedItems),
  };
}

/** As `outlineOf`, for a query that has only what is allowed. */
export async function inspect(
  context: ProjectContext,
  source: Source,
  pieces: Piece[],
  takesChanges = false,
): Promise<Outline> {
  const { project } = context;
  const outline = await outlineOf(context, source, pieces);
  const refuse = ({ offset }: FunctionUse, message: string, hint?: string): LakehouseError =>
    errorAt(source.text, Math.max(offset ?? 0, 0), "STATEMENT_NOT_ALLOWED", message, hint);

  for (const use of outline.functions) {
    if (!allowedFunctions.has(use.name)) {
      throw refuse(
        use,
        `The function ${use.name} doesn't exist, or is not allowed.`,
        didYouMean(use.name, allowedFunctions),
      );
    }
    // The engine would look for it in an attached catalog, and its answer would tell which schemas exist there.
    if (use.qualifier === project.name || use.qualifier?.startsWith("__")) {
      throw refuse(use, `A function's name can't start with "${use.qualifier}".`, `Write ${use.name}(…).`);
    }
  }
  for (const use of outline.tableFunctions) {
    if (allowedTableFunctions.has(use.name) || (takesChanges && use.name === changesFunction)) continue;
    if (use.name === changesFunction) throw refuse(use, "table_changes can't be called in this part of a statement.");
    throw refuse(
      use,
      `The table function ${use.name} is not allowed.`,
      "A statement reads tables by name, and never files.",
    );
  }
  // If the engine ever scoped one of these differently, it would find a file or a view of its own under the name.
  const misleading = outline.cteNames.find(
    (name) => /[./]/.test(name) || name.startsWith(ownPrefix) || builtInViews.has(name),
  );
  if (misleading) throw new LakehouseError("STATEMENT_NOT_ALLOWED", `A CTE can't be named "${misleading}".`);
  return outline;
}

/** Moves the position of a parser's error from spliced text to the source. */
export function traced<T>(source: Source, spans: Span[], answer: Promise<T>): Promise<T> {
  return answer.catch((error) => {
    if (!(error instanceof LakehouseError) || !error.position) throw error;
    const { offset } = error.position;
    // In added text, a syntax error means that the piece before it ended too soon.
    const before = error.reason === "SYNTAX_ERROR" ? spans.findLast((span) => span.offset <= offset) : undefined;
    const found = sourceOffset(spans, offset) ?? (before && before.sourceOffset + before.length);
    throw error.with({ position: found === undefined ? undefined : positionIn(source.text, found) });
  });
}

/** Checks an expression that must stand on its own, such as a default, and gives its text and outline. */
export async function inspectConstant(
  context: ProjectContext,
  source: Source,
  range: Range,
  what: string,
): Promise<{ text: string; outline: Outline }> {
  const outline = await inspect(context, source, ["SELECT (", range, ")"]);
  const inside = source.tokens.filter(({ start, end }) => start >= range.start && end <= range.end);
  if (outline.hasSubquery || inside.some((token) => token.kind === "parameter")) {
    throw errorAt(source.text, range.start, "STATEMENT_NOT_ALLOWED", `${what} can't hold a subquery or a parameter.`);
  }
  return { text: source.text.slice(range.start, range.end), outline };
}
