/** Drafts SQL from a question. The draft only fills an editor: the user reads it, and runs it like any other. */
import { Sparkles, X } from "lucide-react";
import { useRef, useState } from "react";
import { hasReason, lake, useTask } from "../api/index.ts";
import { Button, Failure, Form, Input, Notice } from "../ui/index.ts";
import { type Tab, useTabs } from "./tabs.ts";

export function Ask({ tab, asking, onDone }: { tab: Tab; asking: boolean; onDone(): void }) {
  const tabs = useTabs();
  const [question, setQuestion] = useState(tab.question ?? "");
  const lastDraft = useRef("");
  const drafting = useTask(async () => {
    const { sql } = await lake.questions.draftQuery({ question, project: tab.project });
    const draft = { sql, question, project: tab.project, engine: "duckdb" };
    // Never over the user's own SQL, which they may have typed while the model worked.
    const present = tabs.find(tab.id)?.sql;
    if (present === undefined || (present.trim() && present !== lastDraft.current)) tabs.show(draft);
    else tabs.update(tab.id, draft);
    lastDraft.current = sql;
    onDone();
  });

  if (!asking) {
    return (
      <div className="ask drafted">
        <Sparkles />
        <p>
          <strong>{tab.question}</strong>{" "}
          <span className="muted">A model drafted this SQL. Read it before you run it.</span>
        </p>
        <Button
          tone="quiet"
          icon={X}
          aria-label="Forget the question"
          onClick={() => tabs.update(tab.id, { question: undefined })}
        />
      </div>
    );
  }
  return (
    <Form className="ask" onSubmit={() => drafting.run()}>
      <Input
        aria-label="Question"
        placeholder="Ask in plain language. The model sees names, types and comments, and no rows."
        required
        autoFocus
        maxLength={2000}
        readOnly={drafting.isPending}
        value={question}
        onChange={setQuestion}
        onKeyDown={({ key }) => key === "Escape" && onDone()}
      />
      <Button type="submit" busy={drafting.isPending}>
        Draft SQL
      </Button>
      {hasReason(drafting.error, "MODEL_NOT_CONFIGURED") ? (
        <Notice tone="accent">
          <strong>{drafting.error?.message}</strong> {(drafting.error as { hint?: string }).hint}
        </Notice>
      ) : (
        <Failure error={drafting.error} />
      )}
    </Form>
  );
}
