/** The components that screens are built from. */
export { Badge, type Tone } from "./Badge.tsx";
export { Button, type ButtonProps } from "./Button.tsx";
export { Choices } from "./Choices.tsx";
export { DataTable } from "./DataTable.tsx";
export { Confirm, ConfirmButton, Dialog, DialogButton, FormDialog, useClose } from "./dialogs.tsx";
export { CheckField, Form, Input, Search, Select, SelectField, TextArea, TextField } from "./fields.tsx";
export { Lines } from "./Lines.tsx";
export { Facts, NavLink, Page, Section, Sidebar } from "./layout.tsx";
export { Menu } from "./Menu.tsx";
export { Empty, Failure, Loaded, Loading, Notice } from "./states.tsx";
export { Toasts, toast, toastFailure } from "./toasts.tsx";
