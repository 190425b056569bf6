/** What a read was made from, and its replay: alone, or with the other reads of its trace. */

import { fromJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { ReplayVerdict, type Rerun, type Statement } from "@lakehouse/proto/v1";
import { tokenize } from "@lakehouse/sql";
import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { lake, useAction, useCall } from "../../api/index.ts";
import { counted } from "../../ui/format.ts";
import { Button, DataTable, Facts, Failure, Loaded, Notice, Section, TextField } from "../../ui/index.ts";
import { State, TableLink } from "../parts/index.ts";
import { StatementLink } from "./History.tsx";

export function Provenance({ statement }: { statement: Statement }) {
  const { statementId, traceId, fingerprint, sql, project } = statement;
  const { getProvenance } = lake.provenance;
  const own = useCall("provenance", getProvenance, { id: statementId });
  const trace = useCall("provenance", getProvenance, { id: traceId }, { enabled: !!traceId && own.isSuccess });
  const readCount = trace.data?.reads.length ?? 0;
  const [given, setGiven] = useState("");
  const replay = useAction(async (id: string) =>
    lake.provenance.replay({
      id,
      parameters: given.trim() ? { [statementId]: fromJson(ValueSchema, JSON.parse(given)) } : {},
    }),
  );
  const button = (id: string) => ({
    icon: RotateCcw,
    busy: replay.isPending && replay.input === id,
    onClick: () => replay.run(id),
  });
  return (
    <Section
      title="Provenance"
      description="A replay runs it as of its snapshot and against today, under today's grants and policies."
      actions={
        <>
          {readCount > 1 && <Button {...button(traceId)}>Replay the trace's {readCount} reads</Button>}
          <Button tone="primary" {...button(statementId)}>
            Replay
          </Button>
        </>
      }
    >
      <Loaded load={own}>
        {({ reads: [read] }) => (
          <Facts
            facts={{
              Fingerprint: <code>{fingerprint}</code>,
              Tables: read?.tables.length
                ? read.tables.map(({ name, version }) => (
                    <div key={name}>
                      <TableLink name={name} project={project} />{" "}
                      {version !== undefined && <span className="muted">{`at version ${version}`}</span>}
                    </div>
                  ))
                : undefined,
            }}
          />
        )}
      </Loaded>
      {tokenize(sql).some(({ kind }) => kind === "parameter") && (
        <TextField
          label="Parameters"
          hint="They are never recorded. Give them as a JSON list, or an object for $name."
          value={given}
          onChange={setGiven}
        />
      )}
      <Failure error={replay.error} />
      {replay.data?.truncated && <Notice tone="warning">The trace has more reads than these, its newest.</Notice>}
      {replay.data && (
        <DataTable
          label="Replay"
          rows={replay.data.reads}
          rowKey={({ recorded }) => recorded?.statement?.statementId ?? ""}
          columns={{
            read: ({ recorded }) => recorded?.statement && <StatementLink statement={recorded.statement} />,
            "as of its snapshot": ({ atSnapshot }) => atSnapshot && <Verdict rerun={atSnapshot} />,
            today: ({ today }) => today && <Verdict rerun={today} />,
          }}
        />
      )}
    </Section>
  );
}

function Verdict({ rerun: { verdict, fingerprint, rowCount, explanation } }: { rerun: Rerun }) {
  return (
    <div className="rerun">
      <State of={ReplayVerdict} value={verdict} /> {fingerprint && counted(rowCount, "row")}
      <small>{explanation}</small>
    </div>
  );
}
