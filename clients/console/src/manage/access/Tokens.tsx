import { TokenKind } from "@lakehouse/proto/v1";
import { lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { lifetimeRule, secondsIn, useFilters, useForm } from "../../ui/form.ts";
import { formatTime } from "../../ui/format.ts";
import { Badge, CheckField, ConfirmButton, Empty, Select, TextField } from "../../ui/index.ts";
import { Add, ListScreen, ShownOnce, Standing, standingOf, Time } from "../parts/index.ts";
import { usePrincipals } from "./loads.ts";

export function Tokens() {
  const { me, token: current } = useWorkspace();
  const [filters, filter] = useFilters("principal");
  const principal = filters.principal || me.name;
  return (
    <ListScreen
      title="Tokens"
      description="What the CLI, drivers and programs sign in with."
      button={<Add dialog={<NewToken principal={principal} />}>New token</Add>}
      filters={me.administrator && <Whose {...filter("principal")} value={principal} />}
      load={useAll("tokens", lake.identity.listTokens, { principal })}
      rowKey={({ id }) => id}
      columns={{
        label: ({ label, kind, readOnly, id }) => (
          <div className="row">
            {label || <span className="muted">{kind === TokenKind.SIGN_IN ? "A sign-in" : "No label"}</span>}
            {readOnly && <Badge>read-only</Badge>}
            {id === current.id && <Badge tone="accent">this session</Badge>}
          </div>
        ),
        state: (token) => <Standing of={token} />,
        "last used": ({ lastUseTime }) => <Time of={lastUseTime} otherwise="Never" />,
        expires: ({ expireTime }) => <Time of={expireTime} otherwise="Never" />,
      }}
      actions={(token) =>
        standingOf(token) === "active" && (
          <ConfirmButton
            verb="Revoke"
            what={token.label || "this token"}
            onConfirm={() => lake.identity.revokeToken({ id: token.id })}
          >
            {token.id === current.id
              ? "You are signed in with it, and will be signed out."
              : `Whatever uses it is refused from now on. It was ${token.lastUseTime ? `last used on ${formatTime(token.lastUseTime)}` : "never used"}.`}
          </ConfirmButton>
        )
      }
      empty={
        <Empty title={`${principal} has no tokens`}>
          Make one for each program, so that each can be revoked alone.
        </Empty>
      }
    />
  );
}

function Whose(field: { value: string; onChange(value: string): void }) {
  const names = usePrincipals().data?.map(({ name }) => name) ?? [field.value];
  return <Select aria-label="Whose tokens" options={names} {...field} />;
}

function NewToken({ principal }: { principal: string }) {
  const [{ days, ...values }, field] = useForm({ label: "", days: "", readOnly: false });
  const make = async () =>
    (await lake.identity.createToken({ ...values, principal, lifetimeSeconds: secondsIn(days) })).secret;
  return (
    <ShownOnce title={`New token for ${principal}`} verb="Create" what="the token" make={make}>
      <TextField label="Label" hint="What it is for." required {...field("label")} />
      <TextField {...lifetimeRule} {...field("days")} />
      <CheckField label="Read-only" hint="It can run reads, and make no change." {...field("readOnly")} />
    </ShownOnce>
  );
}
