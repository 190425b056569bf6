import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/Button.tsx";

interface Props<Line> {
  legend: string;
  /** What one line is, such as `mask`. */
  noun: string;
  blank: Line;
  value: Line[];
  onChange(lines: Line[]): void;
  /** A line's controls. `field` gives the props of one, which it labels "LABEL of NOUN 1". */
  children(
    field: <Name extends keyof Line>(
      name: Name,
      label: string,
    ) => { "aria-label": string; value: Line[Name]; onChange(value: Line[Name]): void },
  ): ReactNode;
}

/** A field whose value is a list of short lines. */
export function Lines<Line>({ legend, noun, blank, value: lines, onChange, children }: Props<Line>) {
  return (
    <fieldset className="lines">
      <legend>{legend}</legend>
      {[...lines.entries()].map(([at, line]) => (
        <div key={at} className="row">
          {children((name, label) => ({
            "aria-label": `${label} of ${noun} ${at + 1}`,
            value: line[name],
            onChange: (value) => onChange(lines.with(at, { ...line, [name]: value })),
          }))}
          <Button
            tone="quiet"
            icon={X}
            aria-label={`Remove ${noun} ${at + 1}`}
            onClick={() => onChange(lines.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button tone="quiet" icon={Plus} onClick={() => onChange([...lines, blank])}>
        Add a {noun}
      </Button>
    </fieldset>
  );
}
