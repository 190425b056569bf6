/** The frame around every screen, and which screen an address shows. */
import type { Principal, Token } from "@lakehouse/proto/v1";
import { lazy, Suspense, useState } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { lake, useAll } from "../api/index.ts";
import { Empty, Loading, OpenDialogs, Toasts } from "../ui/index.ts";
import { Boundary } from "./Boundary.tsx";
import { TopBar } from "./TopBar.tsx";
import { WorkspaceContext } from "./workspace.ts";

const Browse = lazy(async () => ({ default: (await import("../browse/Browse.tsx")).Browse }));
const Query = lazy(async () => ({ default: (await import("../query/Query.tsx")).Query }));
const Manage = lazy(async () => ({ default: (await import("../manage/Manage.tsx")).Manage }));

const projectKey = "lakehouse.project";

export function Shell({ me, token }: { me: Principal; token: Token }) {
  const [path] = useLocation();
  const [chosen, setChosen] = useState(localStorage.getItem(projectKey) ?? "lake");
  const projects = useAll("projects", lake.projects.listProjects, {}).data?.map(({ name }) => name) ?? [chosen];
  const project = projects.includes(chosen) ? chosen : "lake";
  function chooseProject(name: string): void {
    localStorage.setItem(projectKey, name);
    setChosen(name);
  }

  return (
    <WorkspaceContext value={{ me, token, projects, project, chooseProject }}>
      <TopBar />
      <main id="main" className="screen" tabIndex={-1}>
        <Boundary place={path}>
          <Suspense fallback={<Loading />}>
            <Switch>
              <Route path="/manage" nest component={Manage} />
              <Route path="/browse/:project?/:schema?/:table?/:tab?" component={Browse} />
              <Route path="/query/:id?" component={Query} />
              <Route path="/">
                <Redirect to="/browse" replace />
              </Route>
              <Empty title="There is no such page" action={<Link href="/">Go to the start</Link>} />
            </Switch>
          </Suspense>
          <OpenDialogs />
        </Boundary>
      </main>
      <Toasts />
    </WorkspaceContext>
  );
}
