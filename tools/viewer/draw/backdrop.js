// The scenery, kept as an image while the camera is still. It is most of a picture's cost.
import { DeepCamera } from "./camera.js";
import { drawDeepScenery } from "./deep.js";
import { drawFlatScenery } from "./flat.js";
import { loadedCount } from "./images.js";

export class Backdrop {
  #image = document.createElement("canvas");
  #view = "";

  /** @param {import("./stage.js").Scene} scene */
  draw(scene) {
    const { camera, space } = scene;
    const { width, height } = scene.pen.canvas;
    const view = JSON.stringify([space.name, camera.pose, width, height, loadedCount]);
    if (view !== this.#view) {
      this.#view = view;
      if (this.#image.width !== width || this.#image.height !== height) {
        Object.assign(this.#image, { width, height });
      }
      const pen = /** @type {import("./pen.js").Pen} */ (this.#image.getContext("2d", { alpha: false }));
      pen.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
      pen.lineJoin = "round";
      if (camera instanceof DeepCamera) drawDeepScenery({ ...scene, camera, pen });
      else drawFlatScenery({ ...scene, camera, pen });
    }
    scene.pen.drawImage(this.#image, 0, 0, camera.width, camera.height);
  }
}
