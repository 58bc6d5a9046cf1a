// Numbers and names as people read them.

import type { MetricValue } from "./report";

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function numberText(value: number): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e9) return value.toExponential(1);
  return (size >= 1000 ? whole : threeDigits).format(value);
}

const unitSigns = new Map([
  ["m2", "m²"],
  ["m3", "m³"],
  ["m/s2", "m/s²"],
  ["kg/m2", "kg/m²"],
  ["kg/m3", "kg/m³"],
  ["kg m2", "kg·m²"],
  ["deg", "°"],
]);

export function unitText(unit: string): string {
  return unitSigns.get(unit) ?? unit;
}

/** `like` chooses between mm, cm and m, or g and kg, so that figures which are compared share a unit. */
export function quantityText(value: number, unit: string, like = value): string {
  const size = Math.abs(like);
  if (unit === "m" && size > 0 && size < 0.01) return `${numberText(value * 1000)} mm`;
  if (unit === "m" && size > 0 && size < 1) return `${numberText(value * 100)} cm`;
  if (unit === "kg" && size > 0 && size < 1) return `${numberText(value * 1000)} g`;
  return `${numberText(value)}${unit === "deg" || unit === "" ? "" : " "}${unitText(unit)}`;
}

export function countText(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function titleText(id: string): string {
  const words = id.replace(/[_-]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A metric's name ends in its unit. The longer of two endings comes first. */
const unitEndings = Object.entries({
  _kg_m2: "kg m2",
  _kg_m3: "kg/m3",
  _m_s2: "m/s2",
  _rad_s: "rad/s",
  _km_h: "km/h",
  _n_s_m: "N·s/m",
  _n_m: "N·m",
  _n_s: "N·s",
  _m_s: "m/s",
  _deg: "deg",
  _rpm: "rpm",
  _hz: "Hz",
  _kg: "kg",
  _kw: "kW",
  _m2: "m2",
  _m3: "m3",
  _g: "g",
  _j: "J",
  _m: "m",
  _n: "N",
  _s: "s",
  _w: "W",
});

const metricTitles = new Map([
  ["center_of_mass_m", "Centre of mass"],
  ["fit_miss_m", "Art outside collision"],
  ["fit_excess_m", "Collision outside art"],
  ["fit_miss_at_m", "… at its worst at"],
  ["fit_excess_at_m", "… at its worst at"],
  ["settle_s", "Time to rest"],
  ["lateral_g", "Cornering"],
]);

/** Rounding noise beside the largest component would only distract. */
export function vectorText(vector: number[], separator = ", ", largest = Math.hypot(...vector)): string {
  return vector.map((part) => numberText(Math.abs(part) < 1e-4 * largest ? 0 : part)).join(separator);
}

export function metricRow(name: string, value: MetricValue): [title: string, text: string] {
  const [ending, unit] = unitEndings.find(([end]) => name.endsWith(end)) ?? ["", ""];
  const title = metricTitles.get(name) ?? titleText(name.slice(0, name.length - ending.length));
  if (value === null) return [title, "–"];
  if (typeof value === "number") {
    if (name.endsWith("_stretch")) return [title, `${numberText(100 * value)}%`];
    if (unit !== "m/s" || Math.abs(value) < 5) return [title, quantityText(value, unit)];
    return [title, `${quantityText(value, unit)} (${quantityText(3.6 * value, "km/h")})`];
  }
  const rows = typeof value[0] === "number" ? [value as number[]] : (value as number[][]);
  const largest = Math.hypot(...rows.flat());
  const text = rows.map((row) => vectorText(row, name === "size_m" ? " × " : ", ", largest)).join("\n");
  return rows.length > 1 ? [`${title} (${unitText(unit)})`, text] : [title, `${text} ${unitText(unit)}`];
}
