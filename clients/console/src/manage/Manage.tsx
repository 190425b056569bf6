import { useWorkspace } from "../shell/workspace.ts";
import { Facts, Page } from "../ui/layout.tsx";

/** Its routes are nested: a link to `/users` goes to `/manage/users`, and one to `~/browse` leaves. */
export function Manage() {
  const { me } = useWorkspace();
  return (
    <Page title="Manage">
      <Facts facts={{ "Signed in as": me.name, Groups: me.groups.join(", ") || "None" }} />
    </Page>
  );
}
