import { Component, type ReactNode } from "react";
import { Button, Empty } from "../ui/index.ts";

/** Keeps the frame up when a screen fails, as one does whose code an upgrade has replaced. A new `place` tries again. */
export class Boundary extends Component<{ place: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override componentDidUpdate({ place }: { place: string }): void {
    if (this.state.failed && place !== this.props.place) this.setState({ failed: false });
  }

  override render(): ReactNode {
    if (!this.state.failed) return this.props.children;
    return (
      <Empty title="This screen could not be shown" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        Lakehouse may have been upgraded since the page was opened.
      </Empty>
    );
  }
}
