import { StatementState } from "@lakehouse/proto/v1";
import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { lake, useLoad } from "../api/index.ts";
import { enumName, formatTime } from "../ui/format.ts";
import { Empty, Loaded, Search } from "../ui/index.ts";
import { historyKey } from "./runs.ts";
import { useTabs } from "./tabs.ts";

/** The caller's newest statements. A click opens one in a new tab. */
export function RecentQueries() {
  const tabs = useTabs();
  const [text, setText] = useState("");
  const recent = useLoad([historyKey, text], (call) => lake.history.listStatements({ text, pageSize: 50 }, call), {
    staleTime: 0,
    placeholderData: keepPreviousData,
    // An outcome is recorded a moment after its answer.
    refetchInterval: ({ state }) => state.data?.statements.some((it) => it.state === StatementState.RUNNING) && 1000,
  });
  return (
    <>
      <Search label="Search your history" value={text} onChange={setText} />
      <Loaded load={recent}>
        {({ statements }) =>
          statements.length === 0 ? (
            <Empty title={text ? "Nothing matches" : "Nothing yet"}>
              What you run, here or anywhere, is listed here.
            </Empty>
          ) : (
            <ul className="listing">
              {statements.map(({ statementId, sql, project, question, state, startTime }) => (
                <li key={statementId}>
                  <button
                    type="button"
                    className="recent"
                    onClick={() => tabs.show({ sql, project, question: question || undefined })}
                  >
                    {question && <span className="clipped">{question}</span>}
                    <code>{sql.slice(0, 200)}</code>
                    <small>
                      {formatTime(startTime)}
                      {state !== StatementState.SUCCEEDED && ` · ${enumName(StatementState, state)}`}
                    </small>
                  </button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
