/** The components that screens are built from. */
export { Badge, type Tone } from "./Badge.tsx";
export { Button, type ButtonProps } from "./Button.tsx";
export { Choices } from "./Choices.tsx";
export { Confirm } from "./Confirm.tsx";
export { ActionButton, ConfirmButton, DialogButton } from "./change-buttons.tsx";
export { DataTable } from "./DataTable.tsx";
export { DependentList, useDependents } from "./Dependents.tsx";
export { Dialog, FormDialog } from "./dialogs.tsx";
export { BothSides, ConflictNotice, EditDialog } from "./EditDialog.tsx";
export { useEdit } from "./edit.ts";
export { CheckField, Form, Input, Search, Select, SelectField, TextArea, TextField } from "./fields.tsx";
export { follow } from "./follow.ts";
export { Lines } from "./Lines.tsx";
export { Facts, NavLink, Page, Section, Sidebar } from "./layout.tsx";
export { Menu } from "./Menu.tsx";
export { OpenDialogs, openDialog, useClose } from "./open-dialogs.tsx";
export { Empty, Failure, Loaded, Loading, Notice, Problem } from "./states.tsx";
export { Toasts, toast, toastFailure } from "./toasts.tsx";
