// The controls of the collide view.

import { latestOnly } from "../../runtime/latest.js";
import {
  button,
  inGroup,
  menu,
  onPage,
  panel,
  segments,
  slider,
  toggle,
} from "../../ui/controls.js";
import { element, setText, whole } from "../../ui/dom.js";

/** @typedef {import("../../ui/controls.js").Choice} Choice */
/** @typedef {Choice & { summary: string, options: string[], limit: number }} IndexChoice */
/** @typedef {{ indexes: IndexChoice[], scenes: Choice[], kinds: string[], mostSpread: number }} Choices */
/** @typedef {Choices & { mostBytes: number }} Catalog */

/**
 * @typedef {object} Actions
 * @property {(command: string, args?: object) => Promise<void>} send Runs it, then redraws.
 * @property {() => void} togglePlaying
 * @property {() => void} stepOnce
 * @property {Record<"cells" | "boxes" | "colliders", boolean>} overlays Which are on.
 * @property {(name: "cells" | "boxes" | "colliders", isOn: boolean) => Promise<void>} setOverlay
 */

export const RESPONSES = [
  { name: "bounce", title: "Bounce", key: "b" },
  { name: "color", title: "Colour", key: "c" },
  { name: "destroy", title: "Destroy", key: "d" },
];

/** @type {Record<string, string>} */
const KIND_TITLES = {
  bouncer: "Bouncers",
  wanderer: "Wanderers",
  pulser: "Pulsers",
  mixed: "All three",
};

/**
 * A group of controls, and how to bring it up to date with a frame.
 *
 * @typedef {{ element: HTMLElement, show(frame: import("./view.js").Frame): void }} Group
 */

export class Sidebar {
  #playButton;
  #groups;
  #leftOut = element("p", { class: "hint" });

  /**
   * @param {Catalog} catalog
   * @param {Actions} actions
   * @param {HTMLElement} files The panel for opening and saving.
   */
  constructor(catalog, actions, files) {
    this.#playButton = button("Play", actions.togglePlaying);
    this.#playButton.classList.add("is-main");
    const transport = element(
      "div",
      { class: "buttons transport" },
      inGroup("play", this.#playButton),
      inGroup("play", button("Step", actions.stepOnce)),
      inGroup(
        "play",
        button("Reset", () => actions.send("reset")),
      ),
      inGroup(
        "scene",
        button("Add", () => actions.send("add_batch"), "r"),
      ),
    );
    const overlays = overlayGroup(actions);
    overlays.element.append(this.#leftOut);
    this.#groups = [indexGroup(catalog, actions), blobGroup(catalog, actions), overlays];
    const hint = element(
      "p",
      { class: "hint", "data-control": "scene" },
      "Click the room to add a blob. Drag one to move it.",
    );
    const panels = this.#groups.map((group) => group.element);
    const [index, room, show] = panels;
    onPage("Index", inGroup("structure", index));
    onPage("Room", inGroup("scene", room));
    onPage("Index", inGroup("overlays", show));
    const side = element("div", { class: "column is-tight side" }, ...panels, files);
    this.element = element("div", { class: "column is-tight" }, transport, hint, side);
  }

  /** @param {import("./view.js").Frame} frame */
  show(frame) {
    for (const group of this.#groups) group.show(frame);
  }

  /** @param {string[]} leftOut The overlays that are too small to draw. */
  showLeftOut(leftOut) {
    this.#leftOut.hidden = leftOut.length === 0;
    setText(this.#leftOut, `Zoom in with + to see the ${leftOut.join(" and ")}.`);
  }

  /** @param {boolean} isPlaying */
  showPlaying(isPlaying) {
    setText(this.#playButton, isPlaying ? "Pause" : "Play");
  }
}

/** @type {(catalog: Catalog, actions: Actions) => Group} */
function indexGroup({ indexes }, { send }) {
  /** @type {(value: number | null) => Promise<void>} */
  const setCellSize = latestOnly((value) => send("set_option", { name: "cell_size", value }));
  let currentSize = 1;
  const index = menu("Index", indexes, (name) => send("set_index", { name }));
  const summary = element("p", { class: "hint" });
  const cellSize = slider("Cell size", { logarithmic: true }, setCellSize);
  const auto = toggle("Fit the cells to the blobs", (isOn) =>
    setCellSize(isOn ? null : currentSize),
  );
  /** @type {(value: number) => Promise<void>} */
  const setCapacity = latestOnly((n) =>
    send("set_option", { name: "capacity", value: Math.round(n) }),
  );
  const capacity = slider("Capacity", { logarithmic: true, format: whole }, setCapacity);
  const balanced = toggle("Keep it balanced", (value) =>
    send("set_option", { name: "balanced", value }),
  );
  const options = [cellSize, auto, capacity, balanced].map((control) => control.element);
  return {
    element: panel("Finding collisions", index.element, summary, ...options),
    show({ state, ranges }) {
      const chosen = indexes.find(({ name }) => name === state.index);
      index.show(state.index);
      setText(summary, chosen?.summary ?? `Your own index, ${state.index}.`);
      cellSize.element.hidden = auto.element.hidden = !chosen?.options.includes("cell_size");
      currentSize = state.cellSize ?? currentSize;
      cellSize.show(currentSize, ranges.cellSize);
      auto.show(state.autoCellSize);
      capacity.element.hidden = !chosen?.options.includes("capacity");
      capacity.show(state.capacity, [1, 64]);
      balanced.element.hidden = !chosen?.options.includes("balanced");
      balanced.show(state.balanced);
    },
  };
}

/** @type {(catalog: Catalog, actions: Actions) => Group} */
function blobGroup({ scenes, kinds, mostSpread }, { send }) {
  /** @type {(name: string) => (value: number | string) => Promise<void>} */
  const restartWith = (name) => latestOnly((value) => send("reset", { [name]: value }));
  const setCount = restartWith("blobs");
  const percent = (/** @type {number} */ share) => `±${whole(share * 100)}%`;
  const kindChoices = kinds.map((name) => ({ name, title: KIND_TITLES[name] ?? name }));

  const scene = menu("Scene", scenes, restartWith("scene"));
  const count = slider("Blobs", { logarithmic: true, format: whole }, (n) =>
    setCount(Math.round(n)),
  );
  const radius = slider("Radius", { logarithmic: true }, restartWith("radius"));
  const spread = slider("Spread", { format: percent }, restartWith("spread"));
  const kind = menu("Kind", kindChoices, restartWith("kind"));
  const response = segments("On collision", RESPONSES, (response) =>
    send("set_response", { response }),
  );
  const controls = [scene, count, radius, spread, kind, response];
  return {
    element: panel("The room", ...controls.map((control) => control.element)),
    show({ state, ranges, source }) {
      for (const [name, control] of Object.entries({ blobs: count, radius, spread, kind })) {
        control.element.hidden = !source.adjustable.includes(name);
      }
      scene.show(state.scene, source.title);
      count.show(state.blobs, [1, state.limit]);
      radius.show(state.radius, ranges.radius);
      spread.show(state.spread, [0, mostSpread]);
      kind.show(state.kind);
      response.show(state.response);
    },
  };
}

/** @type {(actions: Actions) => Group} */
function overlayGroup({ overlays, setOverlay }) {
  const setCells = (/** @type {boolean} */ isOn) => setOverlay("cells", isOn);
  const grid = toggle("Occupied cells", setCells, "grid");
  const tree = toggle("Rectangles, shallow to deep", setCells, "tree");
  const sweep = toggle("Overlapping x ranges", setCells, "sweep");
  const boxes = toggle("Bounding boxes", (isOn) => setOverlay("boxes", isOn), "box");
  const colliders = toggle("Just collided", (isOn) => setOverlay("colliders", isOn), "collider");
  const toggles = [grid, tree, sweep, colliders, boxes].map((control) => control.element);
  return {
    element: panel("Show", element("div", { class: "toggles" }, ...toggles)),
    show({ picture }) {
      grid.element.hidden = picture.look !== "grid" && picture.look !== "levels";
      sweep.element.hidden = picture.look !== "sweep";
      tree.element.hidden = picture.look !== "tree";
      for (const control of [grid, tree, sweep]) control.show(overlays.cells);
      boxes.show(overlays.boxes);
      colliders.show(overlays.colliders);
    },
  };
}
