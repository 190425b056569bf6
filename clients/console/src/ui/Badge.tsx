import type { ReactNode } from "react";

export type Tone = "accent" | "success" | "warning" | "danger";

export function Badge({ tone, title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className={`badge ${tone ?? ""}`} title={title}>
      {children}
    </span>
  );
}
