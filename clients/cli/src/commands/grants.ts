import { Privilege } from "@lakehouse/proto/v1";
import type { TableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { note, printList } from "../output/print.ts";

const privileges = [
  { word: "read", privilege: Privilege.READ, onData: true, meaning: "reading a schema or a table" },
  { word: "write", privilege: Privilege.WRITE, onData: true, meaning: "reading and changing a schema or a table" },
  {
    word: "create-schema",
    privilege: Privilege.CREATE_SCHEMA,
    onData: false,
    meaning: "creating schemas in the project",
  },
  { word: "share", privilege: Privilege.SHARE, onData: false, meaning: "sharing one's own tables with outsiders" },
  { word: "read-reports", privilege: Privilege.READ_REPORTS, onData: false, meaning: "reading the files in reports/" },
];

const directions = [
  { verb: "grant", method: "createGrant", summary: "Give access", opening: "Allow", done: "Granted", toward: "to" },
  {
    verb: "revoke",
    method: "revokeGrant",
    summary: "Take back a grant",
    opening: "Take back a grant for",
    done: "Revoked",
    toward: "from",
  },
] as const;

const who = "a user's email, a service account's name, or group:NAME";

export function addGrantCommands(program: Program): void {
  for (const { verb, method, summary, opening, done, toward } of directions) {
    const family = program.subcommand(verb, summary);
    for (const { word, privilege, onData, meaning } of privileges) {
      const apply = async ({ lake, project }: Context, target: TableName | undefined, grantee: string) => {
        await lake.projects[method]({ project, privilege, ...target, grantee });
        const object = target ? [target.schema, target.table].filter(Boolean).join(".") : `the project ${project}`;
        note(`${done} ${word} on ${object} ${toward} ${grantee}.`);
      };
      const command = family.subcommand(word, `${opening} ${meaning}`);
      if (onData) command.argument("<schema[.table]>").argument("<who>", who).withLake(apply);
      else command.argument("<who>", who).withLake((context, grantee) => apply(context, undefined, grantee));
    }
  }
  program
    .subcommand("grants", "List your grants and those on your schemas; all of them for an administrator")
    .argument("[schema[.table]]", "only grants on this")
    .option("--grantee <who>", "only grants to this principal or group:NAME")
    .withLake(async ({ lake, project, format }, target, { grantee }) => {
      const fields = ["privilege", "schema", "table", "grantee"];
      await printList(format, lake.projects.listGrants, { project, ...target, grantee }, fields);
    });
}
