/** The two looks of a `DialogButton` on these screens. */
import { Plus } from "lucide-react";
import type { ComponentProps } from "react";
import { DialogButton } from "../../ui/index.ts";

type Props = ComponentProps<typeof DialogButton>;

/** One of a row's buttons. */
export const Open = (props: Props) => <DialogButton tone="quiet" {...props} />;

/** A screen's main button. */
export const Add = (props: Props) => <DialogButton tone="primary" icon={Plus} {...props} />;
