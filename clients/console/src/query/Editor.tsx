/** CodeMirror, for one tab. Give it a `key` for each. */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Range } from "@lakehouse/sql";
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { useCatalog } from "../catalog/loads.ts";
import { colours, languageFor } from "./language.ts";
import { type Statement, statementAt } from "./statements.ts";

interface Props {
  tabId: string;
  view: RefObject<EditorView | null>;
  project: string;
  text: string;
  fault: (Range & { message: string }) | undefined;
  onChange(text: string): void;
}

const language = new Compartment();

/** By tab, so that its cursor and what can be undone outlast a look at another tab or screen. */
const states = new Map<string, EditorState>();

export const forgetEditor = (tabId: string): void => void states.delete(tabId);

/** What Run would run. */
export function chosenStatement({ doc, selection }: EditorState): Statement | undefined {
  return statementAt(doc.toString(), { start: selection.main.from, end: selection.main.to });
}

const chosenMark = Decoration.mark({ class: "will-run" });

const markChosen = EditorView.outerDecorations.compute(["doc", "selection"], (state) => {
  const chosen = chosenStatement(state);
  return Decoration.set(chosen ? chosenMark.range(chosen.start, chosen.start + chosen.sql.length) : []);
});

/** Chromium, left to type over coloured text, makes a span with an inline style, which the content policy refuses. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    const { from, to, empty } = state.selection.main;
    if (inputType !== "insertText" || empty || !data) return false;
    const insert = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert)))
      view.dispatch(insert());
    return true;
  },
});

const fixtures = [
  EditorView.cspNonce.of(document.querySelector<HTMLElement>("meta[name=style-nonce]")?.nonce ?? ""),
  EditorView.contentAttributes.of({ "aria-label": "SQL", tabindex: "0" }),
  EditorView.lineWrapping,
  lineNumbers(),
  history(),
  bracketMatching(),
  closeBrackets(),
  // Nothing is chosen at first, so that Enter is a new line.
  autocompletion({ icons: false, selectOnOpen: false, interactionDelay: 0 }),
  colours,
  markChosen,
  typingOverSelection,
  placeholder("Write SQL here. Tab completes, and Ctrl+Enter runs the marked statement."),
  // Tab only completes, so that it can always leave the editor. Mod-Enter is the worksheet's.
  keymap.of([
    {
      key: "Tab",
      run: (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)),
    },
    ...closeBracketsKeymap,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
  ]),
];

export function Editor({ tabId, view, project, text, fault, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const { data: schemas } = useCatalog(project);
  const changed = useEffectEvent(onChange);
  const create = useEffectEvent(() => {
    const state =
      states.get(tabId) ?? EditorState.create({ doc: text, extensions: [fixtures, language.of(languageFor([]))] });
    return new EditorView({
      parent: parent.current ?? undefined,
      state,
      scrollTo: EditorView.scrollIntoView(state.selection.main),
      dispatchTransactions(transactions, editor) {
        editor.update(transactions);
        states.set(tabId, editor.state);
        if (transactions.some(({ docChanged }) => docChanged)) changed(editor.state.doc.toString());
      },
    });
  });

  useLayoutEffect(() => {
    const editor = create();
    view.current = editor;
    editor.focus();
    return () => editor.destroy();
  }, [view]);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text) view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [view, text]);

  useEffect(() => {
    if (schemas) view.current?.dispatch({ effects: language.reconfigure(languageFor(schemas)) });
  }, [view, schemas]);

  const { start: from, end: to = 0, message = "" } = fault ?? {};
  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    editor.dispatch(setDiagnostics(editor.state, from === undefined ? [] : [{ from, to, message, severity: "error" }]));
    if (from !== undefined) editor.dispatch({ effects: EditorView.scrollIntoView(from) });
  }, [view, from, to, message]);

  return <div ref={parent} className="editor" />;
}
