import { createProgram } from "@lakehouse/cli/program";
import { code, page, table } from "./markdown.ts";

type Command = ReturnType<typeof createProgram>["commands"][number];

const conventions = `\`lakehouse\` connects to \`LAKEHOUSE_URL\` with \`LAKEHOUSE_TOKEN\`. Where they are not set, it uses the \`lakehouse dev\`
lake in \`.lakehouse\` of the current folder, as its first administrator.

Data goes to standard output, and all else to standard error. The exit code is 1 on failure, and 130 after Ctrl-C.

| Format | Rows of SQL | Lists |
|---|---|---|
| \`table\` | A string that could be misread, such as \`"NULL"\` or one with control characters, is quoted and escaped | The main fields |
| \`json\` | An array of objects. A repeated column name gets a suffix: \`id\`, \`id_1\` | Every field, as in the [API](api.md) |
| \`csv\` | With a header. NULL is an empty field, and the empty string is \`""\` | The main fields |

These options go with any command:`;

export function cliPage(): string {
  const program = createProgram();
  return page("CLI", "clients/cli/src", [
    conventions,
    inputsOf(program),
    ...program.commands.flatMap((command) => describe(command, [])),
  ]);
}

function describe(command: Command, parents: string[]): string[] {
  const words = [...parents, command.name()];
  const heading = `${"#".repeat(words.length + 1)} ${words.join(" ")}`;
  const description = command.description().replace(/\.?$/, ".");
  if (command.commands.length > 0)
    return [heading, description, ...command.commands.flatMap((each) => describe(each, words))];
  const usage = [
    "lakehouse",
    ...words,
    command
      .usage()
      .replace(command.options.length > 0 ? "" : "[options]", "")
      .trim(),
  ];
  return [heading, code(usage.join(" ").trim()), description, inputsOf(command)];
}

function inputsOf(command: Command): string {
  const help = command.createHelp();
  const args = command.registeredArguments.filter(({ description }) => description);
  return table(
    ["Input", "Meaning"],
    [
      ...args.map((argument) => [code(argument.name()), help.argumentDescription(argument)]),
      ...command.options.map((option) => [code(option.flags), help.optionDescription(option)]),
    ],
  );
}
