/** Which screens there are, and for whom. Its routes are nested: `/users` is `/manage/users`, and `~/browse` leaves. */
import "./manage.css";
import type { Principal } from "@lakehouse/proto/v1";
import {
  Clock,
  FileInput,
  Inbox,
  KeyRound,
  Layers,
  ListChecks,
  Lock,
  type LucideIcon,
  Plug,
  ScrollText,
  Share2,
  ShieldCheck,
  SlidersHorizontal,
  Tag,
  UserRound,
  UsersRound,
} from "lucide-react";
import { type ComponentType, Fragment } from "react";
import { Link, Redirect, Route, Switch } from "wouter";
import { useWorkspace } from "../shell/workspace.ts";
import { Empty, NavLink, Sidebar } from "../ui/index.ts";
import { Grants } from "./access/Grants.tsx";
import { Groups } from "./access/Groups.tsx";
import { TagPolicies } from "./access/TagPolicies.tsx";
import { Tokens } from "./access/Tokens.tsx";
import { Users } from "./access/Users.tsx";
import { Audit } from "./activity/Audit.tsx";
import { History } from "./activity/History.tsx";
import { JobPage } from "./activity/JobPage.tsx";
import { Jobs } from "./activity/Jobs.tsx";
import { StatementPage } from "./activity/StatementPage.tsx";
import { LoadPage } from "./data/LoadPage.tsx";
import { Loads } from "./data/Loads.tsx";
import { MaterializedViews } from "./data/MaterializedViews.tsx";
import { Mounts } from "./data/Mounts.tsx";
import { SharePage } from "./data/SharePage.tsx";
import { Shares } from "./data/Shares.tsx";
import { Sources } from "./data/Sources.tsx";
import { Secrets } from "./system/Secrets.tsx";
import { Settings } from "./system/Settings.tsx";

const audiences = {
  administrators: ({ administrator }: Principal) => administrator,
  "administrators and auditors": ({ administrator, auditor }: Principal) => administrator || auditor,
};
const overseers = "administrators and auditors";

interface Screen {
  path: string;
  label: string;
  Icon: LucideIcon;
  List: ComponentType;
  /** The page of one item, at `path/ID`. */
  Item?: ComponentType<{ id: string }>;
  only?: keyof typeof audiences;
}

const sections: Record<string, Screen[]> = {
  Access: [
    { path: "/users", label: "Users", Icon: UserRound, List: Users, only: overseers },
    { path: "/groups", label: "Groups", Icon: UsersRound, List: Groups, only: overseers },
    { path: "/tokens", label: "Tokens", Icon: KeyRound, List: Tokens },
    { path: "/grants", label: "Grants", Icon: ShieldCheck, List: Grants },
    { path: "/tag-policies", label: "Tag policies", Icon: Tag, List: TagPolicies, only: "administrators" },
  ],
  Data: [
    { path: "/sources", label: "Sources", Icon: Inbox, List: Sources },
    { path: "/loads", label: "Loads", Icon: FileInput, List: Loads, Item: LoadPage },
    { path: "/views", label: "Materialized views", Icon: Layers, List: MaterializedViews },
    { path: "/mounts", label: "Mounts and catalogs", Icon: Plug, List: Mounts },
    { path: "/shares", label: "Shares", Icon: Share2, List: Shares, Item: SharePage },
  ],
  Activity: [
    { path: "/history", label: "Query history", Icon: Clock, List: History, Item: StatementPage },
    { path: "/jobs", label: "Jobs", Icon: ListChecks, List: Jobs, Item: JobPage },
    { path: "/audit", label: "Audit trail", Icon: ScrollText, List: Audit, only: overseers },
  ],
  Lake: [
    { path: "/secrets", label: "Secrets", Icon: Lock, List: Secrets, only: overseers },
    { path: "/settings", label: "Runtime settings", Icon: SlidersHorizontal, List: Settings, only: overseers },
  ],
};

export function Manage() {
  const { me, project } = useWorkspace();
  const isOpen = ({ only }: Screen) => !only || audiences[only](me);

  function show(screen: Screen, id?: string) {
    const { only, List, Item } = screen;
    if (isOpen(screen)) return id && Item ? <Item key={id} id={id} /> : <List />;
    return (
      <Empty icon={Lock} title={`This page is for ${only}`}>
        An administrator can give you that role.
      </Empty>
    );
  }

  return (
    <>
      <Sidebar label="Manage">
        {Object.entries(sections).map(([title, screens]) => (
          <Fragment key={title}>
            {screens.some(isOpen) && <h2>{title}</h2>}
            {screens.filter(isOpen).map(({ path, label, Icon }) => (
              <NavLink key={path} href={path}>
                <Icon />
                {label}
              </NavLink>
            ))}
          </Fragment>
        ))}
      </Sidebar>
      <Switch key={project}>
        {Object.values(sections)
          .flat()
          .map((screen) => (
            <Route key={screen.path} path={`${screen.path}/:id?`}>
              {({ id }) => show(screen, id)}
            </Route>
          ))}
        <Route path="/">
          <Redirect to={audiences[overseers](me) ? "/users" : "/history"} replace />
        </Route>
        <Empty title="There is no such page" action={<Link href="/">Go to Manage</Link>} />
      </Switch>
    </>
  );
}
