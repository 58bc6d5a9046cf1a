import type { LayerData, ReplayData, Scale } from "../data/model";
import { categoryColor, isDiverging, rampColors } from "../data/palette";
import { quantityText } from "../data/quantity";
import { h } from "./dom";

/** A diverging scale with two names for its ends gives sizes, and the names tell the sign. */
function rampKey(scale: Scale, ends: string[]): HTMLElement {
  const named = isDiverging(scale) && ends.length === 2;
  const most = Math.max(-scale.low, scale.high);
  const middle = isDiverging(scale) ? 0 : (scale.low + scale.high) / 2;
  // Gaps are always in centimetres, so that assets can be compared.
  const like = named && scale.unit === "m" ? 0.5 : most;
  const figure = (value: number) =>
    h("span", {}, quantityText(Number((named ? Math.abs(value) : value).toPrecision(2)), scale.unit, like));
  return h(
    "div",
    { class: "key" },
    h("h4", {}, scale.label),
    h("div", { class: "ramp", style: `background: linear-gradient(90deg, ${rampColors(scale).join()})` }),
    h("p", {}, figure(scale.low), figure(middle), figure(scale.high)),
    named && h("p", {}, ...ends.map((end) => h("small", {}, end))),
  );
}

function categoryKey({ title, categories, parts }: LayerData): HTMLElement {
  const swatch = (name: string, index: number) =>
    name &&
    parts.some(({ category }) => category === index) &&
    h("li", {}, h("i", { style: `background: ${categoryColor(index)}` }), name);
  return h("div", { class: "key" }, h("h4", {}, title), h("ul", {}, ...categories.map(swatch)));
}

/** What the colours of these layers mean. A deformation that has values brings its own scale. */
export function legendKeys(layers: LayerData[], replay: ReplayData | undefined): HTMLElement[] {
  return layers.flatMap((layer) => {
    const painted = layer.parts.find(({ paint }) => paint === "values");
    const moving = replay?.deformations.find(({ name, values }) => values && name === painted?.track);
    const scale = moving?.scale ?? layer.scale;
    const hasCategories =
      layer.categories.length > 0 && layer.parts.some(({ paint }) => paint === "category" || paint === "collision");
    return [
      ...(painted
        ? [rampKey({ ...scale, label: scale.label || layer.title }, hasCategories ? [] : layer.categories)]
        : []),
      ...(hasCategories ? [categoryKey(layer)] : []),
    ];
  });
}
