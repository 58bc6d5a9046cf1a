import type { Asset, Change } from "../data/report";
import { h } from "./dom";

const words = { new: "New", worse: "Worse", better: "Better", unchanged: "Known", fixed: "Fixed" };

/** How a finding stands to the baseline. */
export function changeTag(change: Change | "fixed"): HTMLElement {
  return h("span", { class: `tag ${change}` }, words[change]);
}

/** The asset's most pressing difference from the baseline, if it has any. */
export function assetTag(asset: Asset): HTMLElement | undefined {
  const has = (change: Change) => asset.findings.some((finding) => finding.change === change);
  const change = (["new", "worse"] as const).find(has) ?? (asset.fixed?.length ? "fixed" : has("better") && "better");
  return change ? changeTag(change) : undefined;
}
