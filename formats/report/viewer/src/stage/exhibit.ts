import { Box3, Group, Mesh, type Object3D, PlaneGeometry, type Raycaster, Vector3 } from "three";

import type { LayerChoice } from "../data/layer_choice";
import type { LayerData, Model, PartData, ReplayData, Scale } from "../data/model";
import { Art } from "./art";
import { makeFigure } from "./figure";
import { diagonal, toBox } from "./geometry";
import { cutPlane, type Materials, sceneryMaterial } from "./materials";
import { Motion, type Track } from "./motion";
import { Part } from "./part";

const noScale: Scale = { label: "", unit: "", low: 0, high: 1 };

function disposeGeometry(root: Object3D): void {
  root.traverse((object) => (object as Partial<Mesh>).geometry?.dispose());
}

/** All that is drawn of one asset. A layer is decoded when it is first shown, and a replay when it is opened. */
export class Exhibit extends Group {
  motion?: Motion;
  readonly focus: Box3;
  readonly size: number;

  private readonly art: Art;
  private readonly figure = makeFigure();
  private readonly floor: Mesh;
  private readonly decoded = new Map<LayerData, Part[]>();
  private scenery: Part[] = [];

  constructor(
    readonly model: Model,
    private readonly materials: Materials,
  ) {
    super();
    this.focus = toBox(model.data.focus);
    this.size = diagonal(this.focus) || 1;
    this.art = new Art(model, materials);
    const { min, max } = this.focus;
    const center = this.focus.getCenter(new Vector3());
    this.floor = new Mesh(
      new PlaneGeometry(1, 1, 16, 16).rotateX(-Math.PI / 2).scale(200 * this.size, 1, 200 * this.size),
      sceneryMaterial,
    );
    this.floor.position.set(center.x, model.data.bounds[0][1] - 0.001 * this.size, center.z);
    this.floor.receiveShadow = true;
    this.floor.renderOrder = -1;
    this.figure.position.set(min.x - 0.45, min.y, model.data.isPlace ? max.z : center.z);
    this.add(this.art, this.floor, this.figure);
  }

  setReplay(replay: ReplayData | undefined): void {
    for (const part of this.scenery) disposeGeometry(part.removeFromParent());
    this.motion = replay && new Motion(this.model, replay);
    this.scenery = this.addParts(replay?.scenery ?? [], noScale, true, false);
  }

  /** Puts the figure beside a place, or on the floor of a level. */
  placeFigure(foot: Vector3): void {
    this.figure.position.copy(foot);
  }

  /** Shows what is chosen, as it is in this frame of the replay. */
  arrange(choice: LayerChoice, frame: number): void {
    this.motion?.seek(frame);
    this.materials.setXray(choice.has("xray"));
    cutPlane.constant = Math.min(choice.cut, 1e30);
    this.art.visible = choice.has("art") && !!this.model.data.art.triangles && this.art.pose(this.motion);
    this.art.castShadow = !choice.has("xray");
    this.figure.visible = choice.has("figure");
    this.floor.visible = !this.motion && choice.explode === 0;

    const shown = choice.layers;
    for (const layer of shown) {
      if (!this.decoded.has(layer))
        this.decoded.set(layer, this.addParts(layer.parts, layer.scale, layer.replacesArt, true));
    }
    for (const [layer, parts] of this.decoded) {
      const isShown = shown.includes(layer);
      for (const part of parts) {
        if (isShown) part.pose(this.motion, choice.explode);
        else part.visible = false;
      }
    }
    for (const part of this.scenery) part.pose(this.motion, 0);
  }

  /** Where a point of the asset is now. */
  carried(point: Vector3): Vector3 {
    const track = this.motion?.assetTrack;
    return track ? point.clone().applyMatrix4(track.matrix) : point;
  }

  /** What the camera should frame at rest. */
  restBounds(choice: LayerChoice): Box3 {
    const bounds = this.focus.clone();
    if (choice.has("figure")) bounds.expandByObject(this.figure);
    const reach = choice.layers.flatMap(({ parts }) => parts.map(({ explode }) => Math.hypot(...explode)));
    return bounds.expandByScalar(0.6 * choice.explode * reach.reduce((a, b) => Math.max(a, b), 0));
  }

  /** What the camera should frame as the replay starts, and the track that it should then keep up with, if any. */
  replayShot(motion: Motion): { bounds: Box3; follow?: Track } {
    const swept = new Box3();
    const start = new Box3();
    for (const track of motion.tracks) {
      swept.union(track.sweptBounds());
      if (track.data.first === 0) start.union(track.sweptBounds(1));
    }
    for (const [name, deformation] of motion.deformations) {
      const parts = [...this.model.data.layers.flatMap((layer) => layer.parts), ...motion.data.scenery];
      const bounds = deformation
        .sweptBounds()
        .translate(new Vector3(...(parts.find((part) => part.track === name)?.position ?? [0, 0, 0])));
      swept.union(bounds);
      start.union(bounds);
    }
    const isPlace = this.model.data.isPlace;
    const travels = diagonal(swept) > 3.5 * this.size && motion.tracks.length === 1;
    const follow = motion.data.follow ? motion.track(motion.data.follow) : travels ? motion.tracks[0] : undefined;
    if (follow) {
      const reach = isPlace ? Math.max(1.5 * follow.size, 3) : (travels && !motion.data.follow ? 0.9 : 0.5) * this.size;
      return { bounds: new Box3().expandByPoint(follow.center).expandByScalar(reach), follow };
    }
    if (swept.isEmpty() || start.isEmpty()) return { bounds: swept.isEmpty() ? this.focus : swept };
    // Debris may fly out of the picture.
    if (motion.tracks.length > 1 && !isPlace) swept.intersect(start.clone().expandByScalar(0.4 * diagonal(start)));
    return { bounds: isPlace ? swept.expandByScalar(2) : swept };
  }

  /** The nearest surface along a ray, with words for it. */
  pick(raycaster: Raycaster): { point: Vector3; words: string } | undefined {
    const parts = [...[...this.decoded.values()].flat(), ...this.scenery].filter((part) => part.visible);
    const surfaces = parts.flatMap((part) => part.children.filter((child) => child instanceof Mesh));
    const hits = raycaster.intersectObjects(this.art.visible ? [this.art, ...surfaces] : surfaces, false);
    const hit = hits.find(({ point }) => point.y <= cutPlane.constant);
    if (!hit) return undefined;
    return {
      point: hit.point,
      words: hit.object.parent instanceof Part ? hit.object.parent.describe(hit) : this.art.nodeAt(hit),
    };
  }

  override dispose(): void {
    disposeGeometry(this.removeFromParent());
    this.materials.dispose();
  }

  private addParts(list: PartData[], scale: Scale, solid: boolean, onAsset: boolean): Part[] {
    const parts = list.map(
      (data) => new Part(data, { model: this.model, materials: this.materials, scale, solid, onAsset }),
    );
    for (const part of parts) this.add(part);
    return parts;
  }
}
