import { quantityText, vectorText } from "../data/quantity";
import type { Asset, Finding, Report } from "../data/report";
import { findingKey, routeHash } from "../data/route";
import { copyButton, snippet } from "./copy";
import { h } from "./dom";
import { badge, icon, toneOf } from "./icons";

/** The measurement as a bar, with a notch at the limit. */
function gauge({ measured, limit, unit }: Finding): HTMLElement | undefined {
  if (measured === null) return undefined;
  const most = Math.max(Math.abs(measured), Math.abs(limit ?? 0));
  const share = (value: number) => `${(100 * Math.abs(value)) / (most || 1)}%`;
  const figure = (word: string, value: number) =>
    h("span", {}, `${word} `, h("b", {}, quantityText(value, unit ?? "", most)));
  return h(
    "div",
    { class: "gauge" },
    h("p", {}, figure("Measured", measured), limit !== null && figure("Limit", limit)),
    !!limit && h("div", {}, h("i", { style: `width: ${share(measured)}` }), h("u", { style: `left: ${share(limit)}` })),
  );
}

/** Its heading and message always show; the rest shows while the card is the current one. */
export function findingCard(report: Report, asset: Asset, finding: Finding, number?: number): HTMLElement {
  const route = { asset: asset.source, finding: findingKey(asset, finding) };
  const rule = report.rules[finding.rule];
  const tone = toneOf(finding.severity);
  const place = [finding.node, finding.position && `at ${vectorText(finding.position)} m`].filter(Boolean).join(" ");
  return h(
    "article",
    { class: `finding ${tone}` },
    h(
      "a",
      { class: "headline", href: routeHash(route) },
      badge(tone),
      h("h3", {}, rule?.title ?? finding.rule),
      number !== undefined && h("span", { class: "number" }, String(number)),
      h("p", {}, finding.message),
      place && h("small", {}, finding.node ? `On ${place}` : place.replace("at", "At")),
    ),
    h(
      "div",
      { class: "more" },
      gauge(finding),
      finding.fix && h("div", {}, h("h4", {}, "How to fix it"), h("p", {}, finding.fix)),
      finding.setting &&
        snippet(`Setting for ${asset.file.split("/").pop() ?? ""}.physcook.json`, JSON.stringify(finding.setting)),
      asset.command && snippet("Reproduce, from the art's root folder", asset.command),
      h(
        "footer",
        {},
        finding.replay &&
          h(
            "a",
            { class: "button primary", href: routeHash({ ...route, replay: finding.replay }) },
            icon("play"),
            "Watch it happen",
          ),
        h("code", { title: rule?.meaning }, finding.rule),
        copyButton("Copy a link to this finding", () => new URL(routeHash(route), location.href).href, "link"),
      ),
    ),
  );
}
