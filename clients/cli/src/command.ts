/** Commander's command, with what most of ours have in common. An action's arguments and options are inferred. */
import { Command, type InferArgument, type InferOptions, Option } from "@commander-js/extra-typings";
import { schemaOrTable, type TableName, tableName } from "./arguments.ts";
import { type Context, contextOf, type GlobalOptions } from "./context.ts";

/** An argument with one of these names reaches its action as a `TableName`. */
const parsers = {
  "schema.table": tableName,
  "schema.name": tableName,
  "mount.dataset": tableName,
  "schema[.table]": schemaOrTable,
};

type TableArguments = Record<`<${keyof typeof parsers}>`, TableName> &
  Record<`[${keyof typeof parsers}]`, TableName | undefined>;
type ValueOf<Word extends string> = Word extends keyof TableArguments ? TableArguments[Word] : InferArgument<Word>;
type ValuesOf<Words extends string> = Words extends `${infer First} ${infer Rest}`
  ? [ValueOf<First>, ...ValuesOf<Rest>]
  : [ValueOf<Words>];
type ArgumentsIn<Usage> = Usage extends `${string} ${infer Words}` ? ValuesOf<Words> : [];

// Each link of a chain has the library's type, so the methods of `LakeCommand` are declared there.
declare module "@commander-js/extra-typings" {
  interface Command<Args, Opts, GlobalOpts> {
    command<Usage extends string>(usage: Usage): Command<ArgumentsIn<Usage>, Record<never, never>, Opts & GlobalOpts>;
    /** `usage` is its name, and then the arguments that need no description. */
    subcommand<Usage extends string>(
      usage: Usage,
      description: string,
    ): Command<ArgumentsIn<Usage>, Record<never, never>, Opts & GlobalOpts>;
    argument<Word extends keyof TableArguments>(
      word: Word,
      description?: string,
    ): Command<[...Args, TableArguments[Word]], Opts, GlobalOpts>;
    /** An option that takes one of these words. */
    choice<Flags extends string, Fallback extends string | undefined = undefined>(
      flags: Flags,
      description: string,
      words: Iterable<string>,
      fallback?: Fallback,
    ): Command<Args, InferOptions<Opts, Flags, Fallback, undefined, false>, GlobalOpts>;
    /** Sets an action that gets the context, and then the command's arguments and options. */
    withLake(action: (context: Context, ...args: [...Args, Opts]) => Promise<unknown>): this;
  }
}

export type Program = Command<[], GlobalOptions>;

/** Its methods' results have the types that are declared above, which no one signature can prove: hence `as never`. */
export class LakeCommand extends Command<[], GlobalOptions> {
  override createCommand(name?: string) {
    return new LakeCommand(name) as never;
  }

  override createArgument<Usage extends string>(name: Usage, description?: string) {
    const argument = super.createArgument(name, description);
    const parser = parsers[argument.name() as keyof typeof parsers];
    return (parser ? argument.argParser(parser) : argument) as never;
  }

  override subcommand(usage: string, description: string) {
    return this.command(usage).description(description) as never;
  }

  override choice(flags: string, description: string, words: Iterable<string>, fallback?: string) {
    return this.addOption(new Option(flags, description).choices([...words]).default(fallback)) as never;
  }

  override withLake(action: (context: Context, ...args: never) => Promise<unknown>): this {
    return this.action(async (...args) => void (await action(contextOf(this), ...(args as never))));
  }
}
