import { Database, LogOut, Moon, Settings2, SquareTerminal, Sun, UserRound } from "lucide-react";
import { Link, useLocation } from "wouter";
import { signOut } from "../api/index.ts";
import { Badge, Button, Menu, Select, toastFailure } from "../ui/index.ts";
import logo from "./logo.svg";
import { setTheme, useTheme } from "./theme.ts";
import { useWorkspace } from "./workspace.ts";

const screens = [
  { href: "/browse", label: "Browse", Icon: Database },
  { href: "/query", label: "Query", Icon: SquareTerminal },
  { href: "/manage", label: "Manage", Icon: Settings2 },
];

export function TopBar() {
  const { me, token, projects, project, chooseProject } = useWorkspace();
  const [path, navigate] = useLocation();
  const otherTheme = useTheme() === "dark" ? "light" : "dark";
  return (
    <header className="top-bar">
      <a className="skip" href="#main">
        Skip to the content
      </a>
      <Link href="/" className="brand">
        <img src={logo} alt="" width={22} height={22} />
        Lakehouse
      </Link>
      <nav aria-label="Screens">
        {screens.map(({ href, label, Icon }) => (
          <Link key={href} href={href} aria-current={path.startsWith(href) ? "page" : undefined}>
            <Icon />
            {label}
          </Link>
        ))}
      </nav>
      {token.readOnly && <Badge>Read-only token</Badge>}
      {projects.length > 1 && (
        <Select
          aria-label="Project"
          value={project}
          options={projects}
          onChange={(name) => {
            chooseProject(name);
            if (path.startsWith("/browse")) navigate(`/browse/${name}`);
          }}
        />
      )}
      <Button
        tone="quiet"
        icon={otherTheme === "dark" ? Moon : Sun}
        aria-label={`Use the ${otherTheme} theme`}
        onClick={() => setTheme(otherTheme)}
      />
      <Menu label={me.name} icon={UserRound} tone="quiet">
        <Button tone="quiet" icon={LogOut} onClick={() => signOut().then(() => location.assign("/"), toastFailure)}>
          Sign out and close all queries
        </Button>
      </Menu>
    </header>
  );
}
