import { Raycaster, Vector3 } from "three";

import { LayerChoice } from "../data/layer_choice";
import type { Model, ReplayData } from "../data/model";
import { numberText, quantityText } from "../data/quantity";
import { type Asset, type Finding, problemsOf, type Report, thumbnailUrl, type Vec3 } from "../data/report";
import { findingKey, routeHash } from "../data/route";
import { overPlace, overThing } from "../stage/camera";
import { Exhibit } from "../stage/exhibit";
import type { Materials } from "../stage/materials";
import type { Track } from "../stage/motion";
import { Stage } from "../stage/stage";
import { h, setChildren } from "./dom";
import { icon, toneOf } from "./icons";
import { legendKeys } from "./legend";
import { type Pin, Pins } from "./pins";
import { Player } from "./player";
import { Toolbar } from "./toolbar";

/** In a level: how far the camera stands from a finding, and how far above one the cut lies. Metres. */
const placeDistance = 13;
const headroom = 2;

/** How long a marker of a replay is labelled. Seconds. */
const markerSeconds = 1.5;

/** The middle of the page: one asset in 3D with its controls, or its thumbnail where that cannot be. */
export class Viewport {
  readonly canvas = h("canvas", { tabindex: 0, "aria-label": "The asset in 3D. Arrow keys orbit it." });
  readonly stage = Stage.create(this.canvas);
  readonly toolbar = new Toolbar((resized) => this.choiceChanged(resized));
  readonly player: Player;
  readonly element: HTMLElement;

  private readonly pins = new Pins();
  private readonly legend = h("div", { class: "legend" });
  private readonly caption = h("p", { class: "caption" });
  private readonly poster = h("div", { class: "poster" });
  private readonly tip = h("div", { class: "tip", hidden: true });
  private shown?: { asset: Asset; exhibit: Exhibit; choice: LayerChoice };
  private finding?: Finding;
  private followed?: { track: Track; center: Vector3 };
  /** Whether anything but the camera has changed since the last picture. */
  private stale = true;

  constructor(
    private readonly report: Report,
    onChooseReplay: (id?: string) => void,
  ) {
    this.player = new Player(onChooseReplay, () => this.redraw());
    const frameButton = h(
      "button",
      {
        class: "chip reframe",
        title: "Frame the asset (F)",
        "aria-label": "Frame the asset",
        onclick: () => this.frameAll(),
      },
      icon("frame"),
    );
    const { switches, sliders } = this.toolbar;
    const controls = h(
      "div",
      { class: "controls" },
      switches,
      frameButton,
      this.legend,
      h("div", { class: "corner" }, sliders, this.caption),
    );
    const picture = h("div", { class: "picture" }, this.canvas, this.pins.element, controls, this.tip, this.poster);
    this.element = h("main", { class: "viewport" }, picture, this.player.element);
    if (!this.stage) return;
    this.stage.onFrame = (now) => this.advance(now);
    this.stage.onDrawn = () => this.drawn();
    this.listenToPointer(this.stage);
  }

  /** Its thumbnail, with words on why that is all, or with none while its model loads. */
  showPoster(asset: Asset, words?: string): void {
    this.shown = this.followed = this.finding = undefined;
    this.stage?.show(undefined);
    this.player.setModel(undefined);
    this.toolbar.clear();
    this.pins.set([]);
    const url = thumbnailUrl(asset);
    setChildren(
      this.poster,
      url ? h("img", { src: url, alt: asset.source }) : icon("cube"),
      words && h("p", {}, words),
    );
    this.element.dataset.state = words ? "poster" : "loading";
  }

  show(asset: Asset, model: Model, materials: Materials): void {
    const choice = new LayerChoice(model.data);
    this.shown = { asset, exhibit: new Exhibit(model, materials), choice };
    this.player.setModel(model);
    this.stage?.show(this.shown.exhibit);
    this.toolbar.show(model.data, choice, !!this.centerOfMass());
    const kept = (model.data.art.triangles?.count ?? 0) / 3;
    const simplified =
      kept < 0.9 * model.data.sourceTriangles &&
      `Drawn with ${numberText(kept)} of ${numberText(model.data.sourceTriangles)} triangles`;
    this.caption.textContent = [simplified, `Grid ${quantityText(this.stage?.gridCell ?? 1, "m")}`]
      .filter(Boolean)
      .join(" · ");
    this.choiceChanged(false);
    this.frameAll(true);
  }

  /** Opens the replay if there is one, and else flies to the finding. */
  go(finding: Finding | undefined, replayId: string | undefined): void {
    if (!this.shown) return;
    const { exhibit, choice } = this.shown;
    const { replays, art, layers } = exhibit.model.data;
    const onlyMoves = !art.triangles && layers.length === 0;
    const replay = replays.find(({ id }) => id === replayId) ?? (onlyMoves ? replays[0] : undefined);
    const hadReplay = !!exhibit.motion;
    this.finding = finding;
    if (replay || hadReplay) {
      exhibit.setReplay(replay);
      choice.setReplay(replay);
      choice.cut = Infinity;
      this.player.open(replay);
      this.stage?.fitCanvas();
    }
    this.followed = undefined;
    if (replay || (hadReplay && !finding?.position)) this.frameAll(true);
    else if (finding?.position) this.flyTo(new Vector3(...finding.position), hadReplay);
    this.setPins(replay);
    this.choiceChanged(false);
  }

  frameAll(atOnce = false): void {
    if (!this.shown || !this.stage) return;
    const { exhibit, choice } = this.shown;
    exhibit.motion?.seek(this.player.frame);
    const shot = exhibit.motion ? exhibit.replayShot(exhibit.motion) : { bounds: exhibit.restBounds(choice) };
    this.followed = shot.follow && { track: shot.follow, center: shot.follow.center.clone() };
    if (exhibit.motion && exhibit.model.data.isPlace && !shot.follow) choice.cut = shot.bounds.max.y;
    this.stage.rig.frame(shot.bounds, exhibit.model.data.isPlace ? overPlace : overThing, atOnce);
  }

  private flyTo(point: Vector3, atOnce: boolean): void {
    if (!this.shown || !this.stage) return;
    const { exhibit, choice } = this.shown;
    if (!exhibit.model.data.isPlace)
      return this.stage.rig.flyTo(point, this.stage.rig.offset.setLength(1.5 * exhibit.size), atOnce);
    choice.cut = point.y + headroom;
    exhibit.arrange(choice, 0);
    exhibit.updateMatrixWorld();
    // From the usual side, unless a wall hides it from there.
    const offsets = [0, 1, 3, 2].map((quarter) =>
      overPlace
        .clone()
        .applyAxisAngle(new Vector3(0, 1, 0), (quarter * Math.PI) / 2)
        .setLength(placeDistance),
    );
    const isClear = (offset: Vector3) =>
      !exhibit.pick(
        new Raycaster(point.clone().add(offset), offset.clone().negate().normalize(), 0, placeDistance - 0.5),
      );
    this.stage.rig.flyTo(point, offsets.find(isClear) ?? new Vector3(0.1, 1, 0.15).setLength(placeDistance), atOnce);
    exhibit.placeFigure(point);
  }

  private centerOfMass(): Vector3 | undefined {
    const center = this.shown?.asset.metrics.center_of_mass_m;
    return Array.isArray(center) ? new Vector3(...(center as Vec3)) : undefined;
  }

  private setPins(replay: ReplayData | undefined): void {
    if (!this.shown) return;
    const { asset, exhibit, choice } = this.shown;
    const problems = problemsOf(asset);
    const pinned = this.finding && !problems.includes(this.finding) ? [...problems, this.finding] : problems;
    const pins = pinned.flatMap((finding, index): Pin[] => {
      const current = finding === this.finding;
      if (!finding.position || (replay && !(current && exhibit.model.data.isPlace))) return [];
      const point = new Vector3(...finding.position);
      const title = this.report.rules[finding.rule]?.title ?? finding.rule;
      const element = h(
        "a",
        {
          class: `pin ${toneOf(finding.severity)}`,
          href: routeHash({ asset: asset.source, finding: findingKey(asset, finding) }),
          "aria-current": String(current),
          tabindex: -1,
        },
        h("b", {}, finding.severity === "info" ? "i" : String(index + 1)),
        h("span", {}, title),
      );
      return [{ element, place: () => (current || point.y <= choice.cut ? point : undefined) }];
    });
    const center = this.centerOfMass();
    const isCarried = !replay || replay.assetTrack >= 0;
    const centerPin = h("span", { class: "center-of-mass", title: "Centre of mass" });
    if (center && isCarried)
      pins.push({ element: centerPin, place: () => (choice.has("center") ? exhibit.carried(center) : undefined) });
    replay?.markers.forEach(({ label, frame, position }, index) => {
      // Of a burst of markers only the latest three are labelled.
      const end = Math.min(frame + markerSeconds * replay.hertz, replay.markers[index + 3]?.frame ?? Infinity);
      const isShown = () => this.player.frame >= frame && this.player.frame < end;
      pins.push({
        element: h("span", { class: "marker" }, h("span", {}, label)),
        place: () => (isShown() ? new Vector3(...position) : undefined),
      });
    });
    this.pins.set(pins);
  }

  private choiceChanged(resized: boolean): void {
    if (!this.shown || !this.stage) return;
    const { exhibit, choice } = this.shown;
    this.toolbar.update();
    setChildren(this.legend, ...legendKeys(choice.layers, exhibit.motion?.data));
    if (resized && !exhibit.motion && !exhibit.model.data.isPlace)
      this.stage.rig.frame(exhibit.restBounds(choice), this.stage.rig.offset.normalize());
    this.redraw();
  }

  private redraw(): void {
    this.stale = true;
    this.stage?.requestDraw();
  }

  private advance(now: number): boolean {
    const playing = this.player.advance(now);
    if (!this.shown || !this.stale) return playing;
    const { exhibit, choice } = this.shown;
    this.stale = false;
    if (this.followed) {
      const { track, center } = this.followed;
      track.seek(this.player.frame, Infinity);
      this.stage?.rig.shift(track.center.clone().sub(center));
      center.copy(track.center);
      if (exhibit.model.data.isPlace) choice.cut = center.y + 0.65 * headroom;
      this.toolbar.update();
    }
    exhibit.arrange(choice, this.player.frame);
    return playing;
  }

  private drawn(): void {
    this.tip.hidden = true;
    this.pins.layOut((point) => this.stage?.project(point));
    if (this.shown) this.element.dataset.state = "ready";
  }

  /** Resting on a surface names it, and a double click turns the camera about it. */
  private listenToPointer(stage: Stage): void {
    let timer = 0;
    const forget = () => {
      clearTimeout(timer);
      this.tip.hidden = true;
    };
    this.canvas.addEventListener("pointerleave", forget);
    this.canvas.addEventListener("pointermove", (event) => {
      forget();
      if (event.buttons !== 0) return;
      const { offsetX, offsetY } = event;
      timer = window.setTimeout(() => {
        this.tip.textContent = stage.pick({ offsetX, offsetY })?.words ?? "";
        this.tip.hidden = !this.tip.textContent;
        this.tip.style.translate = `${offsetX + 14}px ${offsetY + 14}px`;
      }, 120);
    });
    this.canvas.addEventListener("dblclick", (event) => {
      const point = stage.pick(event)?.point;
      if (!point) return;
      stage.rig.flyTo(point, stage.rig.offset.multiplyScalar(0.6));
      if (this.shown?.exhibit.model.data.isPlace) this.shown.exhibit.placeFigure(point);
    });
  }
}
