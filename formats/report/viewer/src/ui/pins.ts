import type { Vector2, Vector3 } from "three";

import { h, setChildren } from "./dom";

export interface Pin {
  element: HTMLElement;
  /** Where it is now, or nothing while it is not shown. */
  place: () => Vector3 | undefined;
}

/** Labels that stay over points of the picture. They are elements, so they stay sharp, and can be links. */
export class Pins {
  readonly element = h("div", { class: "pins" });
  private pins: Pin[] = [];

  set(pins: Pin[]): void {
    this.pins = pins;
    for (const { element } of pins) element.hidden = true;
    setChildren(this.element, ...pins.map(({ element }) => element));
  }

  layOut(project: (point: Vector3) => Vector2 | undefined): void {
    const pixels = this.pins.map(({ place }) => {
      const point = place();
      return point && project(point);
    });
    this.pins.forEach(({ element }, index) => {
      const pixel = pixels[index];
      element.hidden = !pixel;
      if (pixel) element.style.translate = `${pixel.x.toFixed(1)}px ${pixel.y.toFixed(1)}px`;
    });
  }
}
