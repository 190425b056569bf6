/** The tags of a schema, a table or a column. */
import { lake } from "../api/index.ts";
import { itemsIn } from "../ui/form.ts";
import { counted } from "../ui/format.ts";
import { Badge, Notice, TextField, toast } from "../ui/index.ts";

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
export async function saveTags(
  place: { project: string; schema: string; table?: string; column?: string },
  had: string[],
  typed: string,
): Promise<void> {
  const { added, removed } = changesOf(had, typed);
  // New tags first, so that a failure never leaves it with less protection.
  for (const tag of added) {
    const { warnings } = await lake.policies.setTag({ ...place, tag });
    if (warnings.length > 0) toast(`Set the tag ${tag}.`, warnings);
  }
  for (const tag of removed) await lake.policies.removeTag({ ...place, tag });
}

export function TagsField({ had, ...field }: { had: string[]; value: string; onChange(value: string): void }) {
  const { removed } = changesOf(had, field.value);
  return (
    <>
      <TextField label="Tags" hint="Separated by commas. A tag's policy applies at once." {...field} />
      {removed.length > 0 && (
        <Notice tone="warning">
          Saving removes {counted(removed.length, "tag")} ({removed.join(", ")}). Readers will see what a removed tag
          hid.
        </Notice>
      )}
    </>
  );
}
