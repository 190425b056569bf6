/** A leaver's sources go to the heir, with the grant that each needs to keep loading. */

import { mayWrite, owns } from "../../core/governance/access.ts";
import type { Actor, Governance } from "../../core/governance/state.ts";
import type { HandOver, HandOverPart } from "../../core/service/index.ts";
import { sourcesIn } from "./source-state.ts";

interface SourceHandOver {
  project: string;
  name: string;
  /** The write grant that the leaver had and the heir lacks. */
  grant?: { schemaId: number; table: string; on: string };
}

function sourcesOf(governance: Governance, leaver: Actor, heir: Actor): SourceHandOver[] {
  return [...governance.projects.values()].flatMap((project) =>
    [...sourcesIn(project).values()]
      .filter(({ principalId }) => principalId === leaver.id)
      .map(({ definition: { name, schema: schemaName, table: target } }) => {
        const schema = project.schemas.get(schemaName);
        const source = { project: project.name, name };
        if (!schema || schema.ownerId === leaver.id || owns(heir, schema)) return source;
        // Creating the table, and adding columns to it, take a grant on the schema.
        const table = ["", target].find((each) => mayWrite(leaver, schema, each));
        if (table === undefined || mayWrite(heir, schema, table)) return source;
        return { ...source, grant: { schemaId: schema.id, table, on: table ? `${schemaName}.${table}` : schemaName } };
      }),
  );
}

export async function handOverSources({ governance, leaver, heir }: HandOver): Promise<HandOverPart> {
  const sources = sourcesOf(governance, leaver, heir);
  return {
    objects: sources.map(({ project, name }) => ({ project, kind: "source", name })),
    warnings: sources.flatMap(({ project, name, grant }) =>
      grant ? `${heir.name} gets write on "${project}.${grant.on}", for the source "${name}".` : [],
    ),
    details: { sources },
    async apply(transaction) {
      for (const { project, name, grant } of sources) {
        const text = "UPDATE catalog.sources SET principal_id = $3 WHERE project = $1 AND name = $2";
        await transaction.query(text, [project, name, heir.id]);
        if (!grant) continue;
        const insert = "INSERT INTO catalog.grants VALUES ($1, $2, $3, 'write', $4) ON CONFLICT DO NOTHING";
        await transaction.query(insert, [project, grant.schemaId, grant.table, heir.id]);
      }
    },
  };
}
