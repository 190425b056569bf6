import { Link } from "wouter";
import { browsePath } from "./names.ts";

/** Links to the project and the schema above a page. */
export function Trail({ names }: { names: string[] }) {
  const paths = names.map((name, depth) => ({ name, href: browsePath(...names.slice(0, depth + 1)) }));
  return (
    <nav className="trail" aria-label="Above this page">
      {paths.map(({ name, href }) => (
        <Link key={href} href={href}>
          {name}
        </Link>
      ))}
    </nav>
  );
}
