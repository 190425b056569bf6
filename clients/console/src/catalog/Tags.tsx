/** The tags of a schema, a table or a column. */
import { lake } from "../api/index.ts";
import { type Control, itemsIn } from "../ui/form.ts";
import { counted } from "../ui/format.ts";
import { Badge, Notice, TextField } from "../ui/index.ts";
import { CheckImpact, toastImpact } from "./Impact.tsx";

type Tagged = { project: string; schema: string; table?: string; column?: string };

export function TagBadges({ tags }: { tags: string[] }) {
  return tags.map((tag) => (
    <Badge key={tag} tone="accent">
      {tag}
    </Badge>
  ));
}

function changesOf(had: string[], typed: string) {
  const wanted = new Set(itemsIn(typed.toLowerCase()));
  return { added: [...wanted.difference(new Set(had))], removed: had.filter((tag) => !wanted.has(tag)) };
}

/** Sends only the difference, so that a tag which someone else has set meanwhile stays. */
export async function saveTags(place: Tagged, had: string[], typed: string): Promise<void> {
  const { added, removed } = changesOf(had, typed);
  // New tags first, so that a failure never leaves it with less protection.
  for (const tag of added) {
    toastImpact(`Set the tag ${tag}.`, await lake.policies.setTag({ ...place, tag }));
  }
  for (const tag of removed) await lake.policies.removeTag({ ...place, tag });
}

export function TagsField({ place, had, ...field }: { place: Tagged; had: string[] } & Control<string>) {
  const { added, removed } = changesOf(had, field.value);
  return (
    <>
      <TextField label="Tags" hint="Separated by commas. A tag's policy applies at once." {...field} />
      {added.length > 0 && (
        <CheckImpact
          values={added}
          dryRun={(call) =>
            Array.fromAsync(added, (tag) => lake.policies.setTag({ ...place, tag, dryRun: true }, call))
          }
        />
      )}
      {removed.length > 0 && (
        <Notice tone="warning">
          Saving removes {counted(removed.length, "tag")} ({removed.join(", ")}). Readers will see what a removed tag
          hid.
        </Notice>
      )}
    </>
  );
}
