/** What the screens of Manage have in common. */
export { Add, Open } from "./buttons.tsx";
export { Exported, Standing, State, StateFilter, standingOf, stateNamed, TableLink, Time } from "./cells.tsx";
export { List, ListScreen, useNewest } from "./lists.tsx";
export { ShownOnce } from "./ShownOnce.tsx";
