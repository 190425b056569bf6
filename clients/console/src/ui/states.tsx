/** What a screen shows in place of its data: nothing yet, nothing at all, or why not. */
import { LakehouseClientError } from "@lakehouse/client";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { isOutage, type Load } from "../api/index.ts";
import { Badge, type Tone } from "./Badge.tsx";
import { Button } from "./Button.tsx";
import { inConsoleWords } from "./hints.ts";

/** It fades in late, so that a quick answer shows no flicker. */
export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <div className="loading" role="status">
      <LoaderCircle className="spinning" />
      {children}
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ title, icon: Icon, children, action }: EmptyProps) {
  return (
    <div className="empty">
      {Icon && <Icon />}
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function Notice({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return <div className={`notice ${tone ?? ""}`}>{children}</div>;
}

/** Shows nothing without an error. */
export function Failure({ error, onRetry }: { error: Error | null | undefined; onRetry?(): void }) {
  if (!error) return null;
  const { hint, requestId, reason } = error instanceof LakehouseClientError ? error : ({} as Record<string, undefined>);
  return (
    <div className="notice danger failure" role="alert">
      <strong>{inConsoleWords(error.message)}</strong>
      {hint && <p>{inConsoleWords(hint)}</p>}
      {reason === "CONNECTION_FAILED" && <p>Check that the lake is running and that you can reach it.</p>}
      {requestId && <small>{`${reason} · request ${requestId}`}</small>}
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </div>
  );
}

/** Marks a row of a list that doesn't work, and says why. Shows nothing without a `problem`. */
export function Problem({ label, problem }: { label: string; problem: string }) {
  if (!problem) return null;
  return (
    <>
      {" "}
      <Badge tone="danger">{label}</Badge>
      <small>{inConsoleWords(problem)}</small>
    </>
  );
}

/** What it has shown stays through an outage, below the error, so that nothing typed into it is lost. */
export function Loaded<Data>({ load, children }: { load: Load<Data>; children(data: Data): ReactNode }) {
  const { data, error } = load;
  return (
    <>
      <Failure error={error} onRetry={() => load.refetch()} />
      {data === undefined ? !error && <Loading /> : (!error || isOutage(error)) && children(data)}
    </>
  );
}
