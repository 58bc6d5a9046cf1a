import { h, setChildren } from "./dom";
import { icon } from "./icons";

/** A page on a plain HTTP server, as CI artifacts often are, has no clipboard of its own, but can copy a selection. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = h("textarea", { class: "unseen" }, text);
    document.body.append(field);
    field.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else works outside a secure context
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}

export function copyButton(label: string, text: () => string, sign: "copy" | "link" = "copy"): HTMLElement {
  const button = h("button", { class: "quiet", title: label, "aria-label": label }, icon(sign));
  button.addEventListener("click", () => {
    void copy(text()).then((copied) => {
      if (!copied) return;
      setChildren(button, icon("done"));
      setTimeout(() => setChildren(button, icon(sign)), 1200);
    });
  });
  return button;
}

export function snippet(caption: string, text: string): HTMLElement {
  return h(
    "div",
    { class: "snippet" },
    h("h4", {}, caption),
    h(
      "div",
      {},
      h("code", {}, ...text.split(/( )/).map((word) => (word.startsWith("-") ? h("span", {}, word) : word))),
      copyButton(`Copy: ${caption}`, () => text),
    ),
  );
}
