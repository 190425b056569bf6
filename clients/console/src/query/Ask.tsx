/** Drafts SQL from a question. The draft only fills an editor: the user reads it, and runs it like any other. */
import { useMutation } from "@tanstack/react-query";
import { Sparkles, X } from "lucide-react";
import { useState } from "react";
import { hasReason, lake } from "../api/index.ts";
import { Button, Failure, Form, Input, Notice } from "../ui/index.ts";
import { type Tab, useTabs } from "./tabs.ts";

export function Ask({ tab, asking, onDone }: { tab: Tab; asking: boolean; onDone(): void }) {
  const tabs = useTabs();
  const [question, setQuestion] = useState(tab.question ?? "");
  const drafting = useMutation({ mutationFn: () => lake.questions.draftQuery({ question, project: tab.project }) });

  function place({ sql }: { sql: string }): void {
    const draft = { sql, question, project: tab.project, engine: "duckdb" };
    // Never over the user's own SQL.
    if (tab.sql.trim() && tab.sql !== drafting.data?.sql) tabs.show(draft);
    else tabs.update(tab.id, draft);
    onDone();
  }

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
    <Form className="ask" onSubmit={() => drafting.mutate(undefined, { onSuccess: place })}>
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
