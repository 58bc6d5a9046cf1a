// Colours for data, which suit both themes, and never set red against green.

import type { Scale } from "./model";

/** After Okabe and Ito, with their green moved towards teal and their red towards orange. */
const categories = ["#1aa3d9", "#f0a020", "#c470b8", "#20b9a6", "#7a70e8", "#e3d040", "#e06c2c", "#8c9bb0"];

export function categoryColor(category: number): string {
  return categories[Math.abs(category) % categories.length] ?? "";
}

/** Lightness rises along the first, and falls to both ends of the second. */
const rising = ["#33307e", "#2f6cb3", "#3aa9c4", "#b9d98a", "#ffe14a"];
const diverging = ["#1c4fb8", "#6fa8e6", "#eceae4", "#f6a83c", "#c8460a"];

export function isDiverging({ low, high }: Scale): boolean {
  return low < 0 && high > 0;
}

export function rampColors(scale: Scale): string[] {
  return isDiverging(scale) ? diverging : rising;
}

/** Where a value lies along its ramp, from 0 to 1. Zero is the middle of a diverging one. */
export function rampShare(scale: Scale, value: number): number {
  const { low, high } = scale;
  return isDiverging(scale) ? 0.5 + value / (2 * (value < 0 ? -low : high)) : (value - low) / (high - low || 1);
}

export function rampValue(scale: Scale, share: number): number {
  const { low, high } = scale;
  return isDiverging(scale) ? (2 * share - 1) * (share < 0.5 ? -low : high) : low + share * (high - low);
}
