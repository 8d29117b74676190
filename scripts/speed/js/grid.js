// The broad phase of the JavaScript step: a counting sort by cell, with a slot for every cell.
//
// It takes what the standard scene allows: no blob is wider than a cell, and none is outside.

import { PairList } from "./pairs.js";

const CHUNK = 1024; // blobs whose candidates are listed at once; these then stay in the cache
// A square a little too large lets through all that the exact test would, and spares most roots.
const GENEROUS = 1 + 1e-12;

export class Grid {
  constructor(count, side, cellSize) {
    this.perUnit = 1 / cellSize;
    this.stride = Math.floor(side / cellSize) + 3; // with an empty column on either side
    this.start = new Int32Array(this.stride * this.stride + 2);
    this.cellOfRow = new Int32Array(count);
    this.rows = new Int32Array(count); // in order of their cells
    this.candidates = new PairList();
    this.centres = new Float64Array(2 * (count + 4)).fill(Number.POSITIVE_INFINITY);
  }

  /** Notes each blob's cell and counts the blobs in each. A move does this on its way. */
  count({ x, y }) {
    const { start, cellOfRow, stride, perUnit } = this;
    start.fill(0);
    for (let row = 0; row < x.length; row++) {
      const cell = (Math.imul((y[row] * perUnit) | 0, stride) + ((x[row] * perUnit) | 0) + 1) | 0;
      cellOfRow[row] = cell;
      start[cell]++;
    }
  }

  /** Puts the rows in order of cell. */
  sort() {
    const { start, cellOfRow, rows } = this;
    for (let cell = 0, total = 0; cell < start.length; cell++) {
      total = (total + start[cell]) | 0;
      start[cell] = total;
    }
    for (let row = rows.length - 1; row >= 0; row--) rows[--start[cellOfRow[row]]] = row;
  }

  /** The usual way. Each blob looks at the rest of its cell, the next, and the three below. */
  searchByLoops({ x, y, radius }, pairs) {
    const { start, cellOfRow, rows, stride } = this;
    for (let i = 0; i < rows.length; i++) {
      const a = rows[i];
      const cell = cellOfRow[a];
      for (let j = i + 1, end = start[cell + 2]; j < end; j++) {
        if (overlap(x, y, radius, a, rows[j])) pairs.add(a, rows[j]);
      }
      for (let j = start[cell + stride - 1], end = start[cell + stride + 2]; j < end; j++) {
        if (overlap(x, y, radius, a, rows[j])) pairs.add(a, rows[j]);
      }
    }
  }

  /** Those loops are so short that the processor guesses their ends wrong. This has few branches. */
  searchByList(blobs, pairs) {
    for (let first = 0; first < this.rows.length; first += CHUNK) {
      this.#listCandidates(first, Math.min(first + CHUNK, this.rows.length));
      this.#testCandidates(blobs, pairs);
    }
  }

  /** As pysim does: copy the centres in order, and rule most blobs out by six fixed looks. */
  searchByGlance({ x, y, radius }, pairs) {
    const { start, cellOfRow, rows, stride, centres } = this;
    let largest = 0;
    for (let i = 0; i < rows.length; i++) {
      centres[2 * i] = x[rows[i]];
      centres[2 * i + 1] = y[rows[i]];
      if (radius[i] > largest) largest = radius[i];
    }
    const far = 4 * largest * largest * GENEROUS;
    for (let i = 0; i < rows.length; i++) {
      const a = rows[i];
      const cell = cellOfRow[a];
      const right = start[cell + 2];
      const begin = start[cell + stride - 1];
      const end = start[cell + stride + 2];
      if (right > i + 3 || !areTwoFar(centres, i, i + 1, far)) {
        for (let j = i + 1; j < right; j++) {
          if (overlap(x, y, radius, a, rows[j])) pairs.add(a, rows[j]);
        }
      }
      const isClear = areTwoFar(centres, i, begin, far) && areTwoFar(centres, i, begin + 2, far);
      if (end > begin + 4 || !isClear) {
        for (let j = begin; j < end; j++) {
          if (overlap(x, y, radius, a, rows[j])) pairs.add(a, rows[j]);
        }
      }
    }
  }

  #listCandidates(first, last) {
    const { start, cellOfRow, rows, stride, candidates } = this;
    let { items } = candidates;
    let end = 0;
    for (let i = first; i < last; i++) {
      const a = rows[i];
      const cell = cellOfRow[a];
      const beside = (start[cell + 2] - i - 1) | 0;
      const from = start[cell + stride - 1];
      const below = (start[cell + stride + 2] - from) | 0;
      if (end + 2 * (beside + below + 3) > items.length) {
        candidates.end = end;
        items = candidates.reserve(beside + below + 3);
      }
      end = listRun(items, end, a, i + 1, beside);
      end = listRun(items, end, a, from, below);
    }
    candidates.end = end;
  }

  #testCandidates({ x, y, radius }, pairs) {
    const { rows } = this;
    const { items, end } = this.candidates;
    let kept = 0;
    for (let k = 0; k < end; k += 2) {
      const a = items[k];
      const b = rows[items[k + 1]];
      const dx = x[b] - x[a];
      const dy = y[b] - y[a];
      const reach = radius[a] + radius[b];
      items[kept] = a;
      items[kept + 1] = b;
      kept = (kept + ((dx * dx + dy * dy <= reach * reach * GENEROUS) << 1)) | 0;
    }
    for (let k = 0; k < kept; k += 2) {
      if (overlap(x, y, radius, items[k], items[k + 1])) pairs.add(items[k], items[k + 1]);
    }
  }
}

/** Writes three candidates whether or not there are so many. The next run overwrites the rest. */
const listRun = (items, end, a, from, count) => {
  items[end] = a;
  items[end + 1] = from;
  items[end + 2] = a;
  items[end + 3] = from + 1;
  items[end + 4] = a;
  items[end + 5] = from + 2;
  for (let k = 3; k < count; k++) {
    items[end + 2 * k] = a;
    items[end + 2 * k + 1] = from + k;
  }
  return (end + (count << 1)) | 0;
};

const square = (centres, i, j) => {
  const dx = centres[2 * j] - centres[2 * i];
  const dy = centres[2 * j + 1] - centres[2 * i + 1];
  return dx * dx + dy * dy;
};

const areTwoFar = (centres, i, j, far) =>
  square(centres, i, j) > far && square(centres, i, j + 1) > far;

export const overlap = (x, y, radius, a, b) => {
  const dx = x[b] - x[a];
  const dy = y[b] - y[a];
  const square = dx * dx + dy * dy;
  const reach = radius[a] + radius[b];
  return square <= reach * reach * GENEROUS && Math.sqrt(square) <= reach;
};
