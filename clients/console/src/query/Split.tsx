import { type ReactNode, useRef } from "react";
import { createStore } from "../ui/store.ts";

const topShare = createStore(34, "lakehouse.editor-share");
const resize = (percent: number) => topShare.set(Math.round(10 * Math.max(10, Math.min(percent, 85))) / 10);

/** Two panes, with a divider that the pointer or the arrow keys move. */
export function Split({ top, bottom }: { top: ReactNode; bottom: ReactNode }) {
  const whole = useRef<HTMLDivElement>(null);
  const share = topShare.use();
  return (
    <div ref={whole} className="split" style={{ gridTemplateRows: `${share}% auto minmax(0, 1fr)` }}>
      {top}
      <hr
        tabIndex={0}
        aria-label="Height of the editor"
        aria-valuenow={share}
        onKeyDown={({ key }) => resize(share + ({ ArrowUp: -5, ArrowDown: 5 }[key] ?? 0))}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={({ currentTarget, pointerId, clientY }) => {
          const box = currentTarget.hasPointerCapture(pointerId) && whole.current?.getBoundingClientRect();
          if (box) resize((100 * (clientY - box.top)) / box.height);
        }}
      />
      {bottom}
    </div>
  );
}
