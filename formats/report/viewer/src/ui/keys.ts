import { h } from "./dom";
import { icon } from "./icons";

export interface Shortcut {
  /** Values of `KeyboardEvent.key`. `act` is told which of them it was. */
  keys: string[];
  /** As the help shows them. */
  signs: string[];
  help: string;
  act: (which: number, event: KeyboardEvent) => void;
}

/** Whether the focused control has its own use for the key. */
function isTaken({ key, target }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("dialog")) return true;
  if (key === "Escape") return false;
  if (target.matches("input[type=search], select, textarea")) return true;
  if (key === " ") return target.matches("button, summary");
  return key.startsWith("Arrow") && !target.matches("canvas, body");
}

/** Listens for the shortcuts, and gives the dialog that lists them, which `?` opens. */
export function installKeys(shortcuts: Shortcut[]): HTMLDialogElement {
  const row = (signs: string[], help: string) =>
    h("div", {}, h("dt", {}, help), h("dd", {}, ...signs.map((sign) => h("kbd", {}, sign))));
  const dialog = h(
    "dialog",
    { "aria-label": "Keys" },
    h(
      "header",
      {},
      h("h2", {}, "Keys"),
      h("button", { class: "quiet", "aria-label": "Close", onclick: () => dialog.close() }, icon("close")),
    ),
    h("dl", {}, ...shortcuts.map(({ signs, help }) => row(signs, help))),
    h(
      "p",
      {},
      "Drag to orbit, drag with the right button to pan, scroll to zoom, and double-click a spot to turn about it.",
    ),
  );
  const all = [...shortcuts, { keys: ["?"], act: () => dialog.showModal() }];
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = all.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.act(shortcut.keys.indexOf(key), event);
  });
  return dialog;
}
