/** What the screens of Manage have in common. */
export { Act, Add, End, Open } from "./buttons.tsx";
export { Standing, State, StateFilter, standingOf, stateNamed, TableLink, Time } from "./cells.tsx";
export { List, ListScreen, useNewest } from "./lists.tsx";
export { ShownOnce } from "./ShownOnce.tsx";
export { tell } from "./warnings.ts";
