/** Commander's command, with what most of ours have in common. */
import { type Argument, Command as BaseCommand, Option } from "commander";
import { schemaOrTable, tableName } from "./arguments.ts";
import { type Context, contextOf } from "./context.ts";

/** An argument with one of these names reaches its action as a `TableName`. */
const parsers: Record<string, typeof tableName | undefined> = {
  "schema.table": tableName,
  "schema.name": tableName,
  "mount.dataset": tableName,
  "schema[.table]": schemaOrTable,
};

export class Command extends BaseCommand {
  override createCommand(name?: string): Command {
    return new Command(name);
  }

  override createArgument(name: string, description?: string): Argument {
    const argument = super.createArgument(name, description);
    const parser = parsers[argument.name()];
    return parser ? argument.argParser(parser) : argument;
  }

  /** `usage` is its name, and then the arguments that need no description. */
  subcommand(usage: string, description: string): Command {
    return this.command(usage).description(description);
  }

  /** An option that takes one of these words. */
  choice(flags: string, description: string, words: Iterable<string>, fallback?: string): this {
    return this.addOption(new Option(flags, description).choices([...words]).default(fallback));
  }

  /** Sets an action that gets the context, and then the command's arguments and options. */
  withLake<Args extends unknown[]>(action: (context: Context, ...args: Args) => Promise<unknown>): this {
    return this.action(async (...args) => void (await action(contextOf(this), ...(args as Args))));
  }
}
