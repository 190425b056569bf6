/** Copies of the table for other engines. No grant or policy guards one, so the owner says what it holds. */
import { useRights } from "../catalog/loads.ts";
import { Notice } from "../ui/index.ts";
import { Delta } from "./PublishDelta.tsx";
import { Iceberg } from "./PublishIceberg.tsx";
import type { Subject } from "./subject.ts";

export function Publish({ place }: Subject) {
  const { shares, known } = useRights(place.project);
  return (
    <>
      {known && !shares && (
        <Notice tone="warning">
          Publishing takes the grant to share in this project. An administrator can give it.
        </Notice>
      )}
      <Delta place={place} allowed={shares} />
      <Iceberg place={place} allowed={shares} />
    </>
  );
}
