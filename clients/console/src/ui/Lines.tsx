import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button.tsx";

/** Gives the props of one of a line's controls, which it labels "LABEL of NOUN 1". */
type Field<Line> = <Name extends keyof Line>(
  name: Name,
  label: string,
) => { "aria-label": string; value: Line[Name]; onChange(value: Line[Name]): void };

interface Props<Line> {
  legend: string;
  /** What one line is, such as `mask`. */
  noun: string;
  blank: Line;
  /** None can be removed when there are this many. */
  fewest?: number;
  /** No line can be added. */
  full?: boolean;
  value: Line[];
  onChange(lines: Line[]): void;
  /** A line's controls. */
  children(field: Field<Line>, line: Line, change: (changed: Partial<Line>) => void): ReactNode;
}

/** A field whose value is a list of short lines. */
export function Lines<Line>({ legend, noun, blank, fewest, full, value: lines, onChange, children }: Props<Line>) {
  function controls(line: Line, at: number): ReactNode {
    const change = (changed: object) => onChange(lines.with(at, { ...line, ...changed }));
    const field: Field<Line> = (name, label) => ({
      "aria-label": `${label} of ${noun} ${at + 1}`,
      value: line[name],
      onChange: (value) => change({ [name]: value }),
    });
    return children(field, line, change);
  }
  return (
    <fieldset className="lines">
      <legend>{legend}</legend>
      {[...lines.entries()].map(([at, line]) => (
        <div key={at} className="row">
          {controls(line, at)}
          <Button
            tone="quiet"
            icon={X}
            aria-label={`Remove ${noun} ${at + 1}`}
            disabled={lines.length === fewest}
            // The second half of a double click can land here when the form has moved under the pointer.
            onClick={({ detail }) => detail < 2 && onChange(lines.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button tone="quiet" icon={Plus} disabled={full} onClick={() => onChange([...lines, blank])}>
        Add a {noun}
      </Button>
    </fieldset>
  );
}
