import { countText } from "../data/quantity";
import { type Asset, problemsOf, type Report, skippedCount, thumbnailUrl } from "../data/report";
import { routeHash } from "../data/route";
import { assetTag } from "./change_tag";
import { h } from "./dom";
import { badge, icon } from "./icons";

/** Pixels. A card of the overview is at least `width` wide, with its picture above `text`. */
const rowHeight = 68;
const card = { width: 224, text: 74, margin: 16 };
const spareRows = 3;

/** The assets as one column, or as the overview's grid. Only the cards in sight exist, however many assets there are. */
export class AssetList {
  private readonly sheet = h("div", { class: "sheet", role: "list" });
  private readonly nothing = h("p", { class: "nothing", hidden: true }, "No asset matches.");
  readonly element = h("nav", { class: "asset-list", "aria-label": "Assets, worst first" }, this.sheet, this.nothing);
  private readonly cards = new Map<Asset, HTMLElement>();
  private assets: Asset[] = [];
  private current?: Asset;
  private isGrid = false;

  constructor(private readonly report: Report) {
    this.element.addEventListener("scroll", () => this.layOut(), { passive: true });
    new ResizeObserver(() => this.layOut()).observe(this.element);
  }

  setAssets(assets: Asset[]): void {
    this.assets = assets;
    this.nothing.hidden = assets.length > 0;
    this.element.scrollTop = 0;
    this.layOut();
  }

  show(current: Asset | undefined, isGrid: boolean): void {
    this.current = current;
    this.isGrid = isGrid;
    this.layOut();
    const { columns, height, margin } = this.measure();
    const index = current ? this.assets.indexOf(current) : -1;
    if (index < 0) return;
    const top = Math.floor(index / columns) * height;
    const lowest = top + height + 2 * margin - this.element.clientHeight;
    this.element.scrollTop = Math.min(top, Math.max(this.element.scrollTop, lowest));
    this.layOut();
  }

  /** The asset so many places after the current one. */
  neighbour(step: number): Asset | undefined {
    const index = this.current ? this.assets.indexOf(this.current) : -1;
    return this.assets[index < 0 ? 0 : index + step];
  }

  private measure() {
    const margin = this.isGrid ? card.margin : 0;
    const room = this.element.clientWidth - 2 * margin;
    const columns = this.isGrid ? Math.max(1, Math.floor(room / card.width)) : 1;
    const width = room / columns;
    return { columns, width, margin, height: this.isGrid ? Math.round(0.7 * width) + card.text : rowHeight };
  }

  private layOut(): void {
    const { columns, width, height, margin } = this.measure();
    this.sheet.style.height = `${Math.ceil(this.assets.length / columns) * height + 2 * margin}px`;
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / height) - spareRows) * columns;
    const shown = this.assets.slice(first, (Math.ceil((scrollTop + clientHeight) / height) + spareRows) * columns);
    for (const [asset, element] of this.cards) {
      if (shown.includes(asset)) continue;
      element.remove();
      this.cards.delete(asset);
    }
    let previous: HTMLElement | undefined;
    shown.forEach((asset, offset) => {
      const index = first + offset;
      let element = this.cards.get(asset);
      if (!element) {
        this.cards.set(asset, (element = this.makeCard(asset)));
        // In order, for the tab key.
        if (previous) previous.after(element);
        else this.sheet.prepend(element);
      }
      Object.assign(element.style, {
        width: `${width}px`,
        height: `${height}px`,
        left: `${margin + (index % columns) * width}px`,
        top: `${margin + Math.floor(index / columns) * height}px`,
      });
      element.firstElementChild?.setAttribute("aria-current", String(asset === this.current));
      previous = element;
    });
  }

  private makeCard(asset: Asset): HTMLElement {
    const [worst, ...others] = problemsOf(asset);
    const skipped = skippedCount(asset);
    const verdict = worst
      ? (this.report.rules[worst.rule]?.title ?? worst.rule)
      : skipped > 0
        ? `${countText(skipped, "check")} skipped`
        : "Passed";
    const url = thumbnailUrl(asset);
    const folder = asset.file.slice(0, asset.file.lastIndexOf("/") + 1);
    return h(
      "div",
      { class: "slot", role: "listitem" },
      h(
        "a",
        { class: "card", href: routeHash({ asset: asset.source }), title: asset.source },
        h("span", { class: "picture" }, url ? h("img", { src: url, alt: "", decoding: "async" }) : icon("cube")),
        h(
          "span",
          { class: "words" },
          h("b", {}, asset.source.slice(folder.length)),
          h(
            "span",
            { class: "verdict" },
            badge(!worst && skipped > 0 ? "skipped" : asset.status),
            h("span", {}, verdict),
            others.length > 0 && h("small", {}, `+${others.length}`),
          ),
          h("small", {}, assetTag(asset), [asset.kind, folder].filter(Boolean).join(" · ")),
        ),
      ),
    );
  }
}
