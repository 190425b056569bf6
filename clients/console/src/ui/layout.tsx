/** The parts that a screen is laid out with. A screen is a `Sidebar` beside a `Page`. */
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

interface Headed {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

type PageProps = Headed & { above?: ReactNode; beside?: ReactNode };

export function Sidebar({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav className="sidebar" aria-label={label}>
      {children}
    </nav>
  );
}

/** A link in a `Sidebar` or among tabs. It is current at its address and, unless `exact`, below it. */
export function NavLink({ href, exact, children }: { href: string; exact?: boolean; children: ReactNode }) {
  const [path] = useLocation();
  const current = path === href || (!exact && path.startsWith(`${href}/`));
  return (
    <Link href={href} className="nav-link" aria-current={current ? "page" : undefined}>
      {children}
    </Link>
  );
}

function Header({ description, actions, children }: Omit<Headed, "title">) {
  return (
    <div className="row spread">
      <div className="heading">
        {children}
        {description && <p className="muted">{description}</p>}
      </div>
      <div className="row">{actions}</div>
    </div>
  );
}

export function Page({ title, above, beside, children, ...header }: PageProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus
    <section className="page" aria-label={title} tabIndex={0}>
      <title>{`${title} · Lakehouse`}</title>
      <Header {...header}>
        {above}
        <div className="row">
          <h1>{title}</h1>
          {beside}
        </div>
      </Header>
      {children}
    </section>
  );
}

export function Section({ title, children, ...header }: Headed) {
  return (
    <section className="stack">
      <Header {...header}>
        <h2>{title}</h2>
      </Header>
      {children}
    </section>
  );
}

/** Names with their values. Those that are undefined are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== undefined && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
