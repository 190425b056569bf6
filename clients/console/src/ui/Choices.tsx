interface Props<Choice> {
  label: string;
  choices: readonly Choice[];
  value: Choice;
  onChange(choice: NoInfer<Choice>): void;
}

/** Switches between views that have no address of their own. */
export function Choices<Choice extends string>({ label, choices, value, onChange }: Props<Choice>) {
  return (
    <fieldset className="choices" aria-label={label}>
      {choices.map((choice) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {choice}
        </button>
      ))}
    </fieldset>
  );
}
