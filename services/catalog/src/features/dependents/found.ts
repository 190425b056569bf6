import type { Dependent } from "@lakehouse/proto/v1";
import type { ProjectContext } from "../../core/guard/context.ts";

export interface Found extends Pick<Dependent, "project" | "kind" | "name" | "effect"> {
  owned?: boolean;
  /** The caller may not see it, so it is only counted. */
  hidden?: boolean;
}

/** Gives the function that describes a dependent in this project. */
export function foundIn({ project }: ProjectContext, more: Pick<Found, "owned"> = {}) {
  return (kind: string, name: string, effect: string, visible = true): Found => ({
    project: project.name,
    kind,
    name,
    effect,
    hidden: !visible,
    ...more,
  });
}
