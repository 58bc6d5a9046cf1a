// Elements are built from nodes and never from markup, so that names from files stay text.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  setChildren(element, ...children);
  return element;
}

export function setChildren(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function setPressed(button: Element, pressed: boolean): void {
  button.setAttribute("aria-pressed", String(pressed));
}

export function slider(label: string, max: number, value: number, onInput: (value: number) => void, whole = false) {
  const input = h("input", { type: "range", min: 0, max, step: whole ? 1 : max / 200, "aria-label": label });
  input.valueAsNumber = value;
  input.addEventListener("input", () => onInput(input.valueAsNumber));
  return input;
}

export function select(label: string, options: [value: string, text: string][], onChange: (value: string) => void) {
  const element = h("select", { "aria-label": label }, ...options.map(([value, text]) => h("option", { value }, text)));
  element.addEventListener("change", () => onChange(element.value));
  return element;
}
