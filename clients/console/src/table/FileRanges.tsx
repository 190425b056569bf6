import { lake, useCall } from "../api/index.ts";
import type { Place } from "../catalog/names.ts";
import { counted } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/index.ts";

const height = 240;
const leastWidth = 0.005;

/** A clustered column looks like a staircase, and any other like a wall. */
export function FileRanges({ place, column }: { place: Place; column: string }) {
  const found = useCall("file ranges", lake.arrangements.getFileRanges, { ...place, column });
  return (
    <figure className="card ranges">
      <Loaded load={found}>
        {({ ranges }) => {
          if (ranges.length === 0) return <Empty title="No file holds a value of this column" />;
          const pitch = Math.min(height / ranges.length, 22);
          const bars = ranges.map(({ start, end }, index) => ({
            x: `${100 * Math.min(start, 1 - leastWidth)}%`,
            y: index * pitch,
            width: `${100 * Math.max(end - start, leastWidth)}%`,
          }));
          return (
            <>
              <svg
                role="img"
                aria-label={`The ranges of ${column} in ${counted(ranges.length, "file")}`}
                width="100%"
                height={pitch * ranges.length}
              >
                {bars.map((bar) => (
                  <rect key={bar.y} {...bar} height={0.75 * pitch} rx={Math.min(3, pitch / 4)} />
                ))}
              </svg>
              <figcaption className="row spread muted">
                <span>Least {column}</span>
                <span>Greatest</span>
              </figcaption>
            </>
          );
        }}
      </Loaded>
    </figure>
  );
}
