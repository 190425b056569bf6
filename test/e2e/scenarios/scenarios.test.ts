/** Puts each scenario of the YAML files in this folder through every protocol. README.md gives their form. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { type Lake, startLake, type User } from "../harness/lake.ts";
import { actionsOf, emailOf } from "./actions.ts";
import { everyProtocol, protocols, type Result, type Session, type StatementOptions } from "./protocols.ts";

const people = ["owner", "ana", "bob", "o'hara", "pipe", "admin"] as const;
const groups = { emea: "ana", pipelines: "pipe" };
const expectations = ["rows", "columns", "affected", "warns", "answer", "error", "says", "never", "saves"];

type Person = (typeof people)[number];
type Deed = string | string[] | Record<string, unknown>;

interface Step extends Partial<Record<Person, Deed>> {
  with?: StatementOptions;
  rows?: unknown[][];
  columns?: string[];
  affected?: number;
  warns?: string[];
  answer?: object;
  error?: string;
  says?: string;
  never?: string[];
  saves?: string;
}

type Outcome = Partial<Result & { reason: string; message: string; hint: string }>;

const files = readdirSync(import.meta.dirname)
  .filter((name) => name.endsWith(".yaml"))
  .map((name) => {
    const content = parse(readFileSync(join(import.meta.dirname, name), "utf8"));
    return { name, ...(content as { through?: string[]; setup: Step[]; scenarios: Record<string, Step[]> }) };
  });

let lake: Lake;
const users = {} as Record<Person, User>;

beforeAll(async () => {
  lake = await startLake();
  for (const name of people) {
    users[name] = name === "admin" ? { client: lake.admin, token: lake.adminToken } : await lake.user(emailOf(name));
    if (name === "admin") continue;
    await lake.admin.projects.createGrant({
      project: "lake",
      privilege: Privilege.CREATE_SCHEMA,
      grantee: emailOf(name),
    });
  }
  for (const [name, member] of Object.entries(groups)) {
    await lake.admin.identity.createGroup({ name });
    await actionsOf(lake.admin).join([member, name]);
  }
});
afterAll(() => lake.stop());

// Dropping a schema ends all that was set on it.
afterEach(async () => {
  const project = "lake";
  for (const { name, owner } of (await lake.admin.projects.listSchemas({ project })).schemas) {
    const person = people.find((each) => emailOf(each) === owner);
    if (person && name !== "main") await users[person].client.query(`DROP SCHEMA ${name} CASCADE`);
  }
  for (const { tag } of (await lake.admin.policies.listTagPolicies({ project })).tagPolicies) {
    await lake.admin.policies.deleteTagPolicy({ project, tag });
  }
});

describe.each(Object.entries(protocols))("through %s", (protocol, connect) => {
  const sessions = {} as Record<Person, Session>;
  beforeAll(async () => {
    for (const name of people) sessions[name] = await connect(lake, users[name].token);
  });
  afterAll(() => Promise.all(people.map((name) => sessions[name].close?.())));

  describe.each(files.filter(({ through = everyProtocol }) => through.includes(protocol)))(
    "$name",
    ({ setup, scenarios }) => {
      test.each(Object.entries(scenarios))("%s", async (_, steps) => {
        const saved = new Map<string, string>();
        for (const step of [...setup, ...steps]) await runStep(step, sessions, saved);
        await commitAll(sessions);
      });
    },
  );
});

async function runStep(step: Step, sessions: Record<Person, Session>, saved: Map<string, string>): Promise<void> {
  const [who, ...others] = Object.keys(step).filter((key) => ![...expectations, "with"].includes(key)) as [Person];
  if (!people.includes(who) || others.length > 0) throw new Error(`Can't read the step ${JSON.stringify(step)}.`);
  for (const deed of [step[who] ?? []].flat()) {
    await commitAll(sessions, typeof deed === "string" && !step.saves ? who : undefined);
    const outcome: Outcome = await perform(deed, step.with, users[who], sessions[who], saved).catch(
      ({ reason = "none", message, hint }) => ({ reason, message, hint }),
    );
    check(step, outcome, sessions[who], `${who}: ${JSON.stringify(deed)}`);
    if (!step.saves) continue;
    await commitAll(sessions);
    const version = sessions[who].commit ? undefined : outcome.snapshotId;
    saved.set(step.saves, String(outcome.rows?.[0]?.[0] ?? version ?? (await newestVersion())));
  }
}

async function commitAll(sessions: Record<Person, Session>, but?: Person): Promise<void> {
  for (const name of people) if (name !== but) await sessions[name].commit?.();
}

const newestVersion = async () => (await lake.admin.query("SELECT 1")).snapshotId;

async function perform(
  deed: Exclude<Deed, string[]>,
  options: StatementOptions | undefined,
  { client }: User,
  session: Session,
  saved: Map<string, string>,
): Promise<Outcome> {
  const fillIn = (sql: string) => sql.replace(/<<(\w+)>>/g, (_, name) => String(saved.get(name)));
  if (typeof deed === "string") return session.query(fillIn(deed), options);
  const actions: Record<string, (given: never) => Promise<unknown>> = actionsOf(client);
  const [[name = "", given] = []] = Object.entries(deed);
  return (await (actions[name] as (given: unknown) => Promise<unknown>)(given)) as Outcome;
}

function check(step: Step, outcome: Outcome, { spell = String }: Session, label: string): void {
  const { reason, message, hint = "", columns = [], warnings } = outcome;
  const shown = JSON.stringify(outcome, (_, value) => (typeof value === "bigint" ? String(value) : value));
  const that = (value: unknown) => expect.soft(value, `${label} gave ${shown.slice(0, 500)}`);
  that(reason).toBe(step.error);
  if (step.rows) that(outcome.rows).toEqual(step.rows);
  const expected = step.columns?.map((column) => column.replace(/(?<= ).*/, (type) => spell(type)));
  if (expected) that(columns.map(({ name, type }) => `${name} ${type}`)).toEqual(expected);
  if (step.affected !== undefined) that(outcome.rowsAffected).toBe(step.affected);
  if (step.warns) that(warnings).toEqual(step.warns.map((text) => expect.stringContaining(text)));
  if (step.answer) that(outcome).toMatchObject(step.answer);
  if (step.says) that(`${message} ${hint}`).toContain(step.says);
  const mayShowSecret = JSON.stringify(step).includes("SECRET");
  for (const text of [...(step.never ?? []), ...(mayShowSecret ? [] : ["SECRET"]), lake.folder, "_tables/"]) {
    that(shown).not.toMatch(/^\d+$/.test(text) ? wholeNumber(text) : text);
  }
}

/** Digits also turn up by chance: within an id, a digest or a time, and as a snapshot's number. */
function wholeNumber(digits: string): RegExp {
  return new RegExp(`(?<![\\w.]|"snapshotId":"?)${digits}(?!\\w|\\.\\d*[1-9])`);
}
