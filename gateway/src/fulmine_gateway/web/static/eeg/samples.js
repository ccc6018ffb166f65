// A recording's samples, fetched in tiles as they come into view.

import { call, explain } from "../api.js";

export const TILE = 1024;

const KEPT_TILES = 128;
const PARALLEL = 3;
const RETRY_MS = 2000;

export class Samples {
  /** @type {Map<number, {revision: number, values?: Float32Array, isWhole?: boolean, fault?: string}>} */
  #tiles = new Map();
  /** @type {Set<number>} */
  #loading = new Set();
  #revision = 0;

  /** @param {string} path the stream's @param {() => void} onChange */
  constructor(path, onChange) {
    this.path = path;
    this.onChange = onChange;
  }

  /** New frames have come, so tiles with holes may now be different. */
  invalidate() {
    this.#revision += 1;
  }

  /** A channel's part of a tile, if that is loaded. @param {number} tile @param {number} channel */
  channel(tile, channel) {
    return this.#tiles.get(tile)?.values?.subarray(channel * TILE, (channel + 1) * TILE);
  }

  /** Start loading what is absent or stale of these samples. @param {number} first @param {number} end */
  want(first, end) {
    for (const index of covering(first, end).reverse()) {
      if (this.#loading.size >= PARALLEL) return;
      const tile = this.#tiles.get(index);
      const isFresh = tile && (tile.isWhole || tile.revision === this.#revision);
      if (!isFresh && !this.#loading.has(index)) this.#load(index);
    }
  }

  /** The runs of these samples that are not loaded. @param {number} first @param {number} end */
  absent(first, end) {
    /** @type {[number, number][]} */
    const runs = [];
    for (const index of covering(first, end)) {
      const tile = this.#tiles.get(index);
      if (tile && !tile.fault) continue;
      // What an earlier try has brought is still shown.
      const held = tile?.values?.subarray(0, TILE).findLastIndex(Number.isFinite) ?? -1;
      const [from, to] = [index * TILE + held + 1, Math.min((index + 1) * TILE, end)];
      const last = runs.at(-1);
      if (last?.[1] === from) last[1] = to;
      else if (from < to) runs.push([from, to]);
    }
    return runs;
  }

  /** Why some of these samples are not loaded. @param {number} first @param {number} end */
  fault(first, end) {
    return covering(first, end)
      .map((index) => this.#tiles.get(index)?.fault)
      .find(Boolean);
  }

  /** @param {number} index */
  async #load(index) {
    const revision = this.#revision;
    const query = { first: index * TILE, count: TILE };
    this.#loading.add(index);
    const tile = await call("GET", `${this.path}/eeg/samples`, { query }, (r) => r.arrayBuffer())
      .then((bytes) => new Float32Array(bytes))
      .then((values) => ({ revision, values, isWhole: !values.includes(Number.NaN) }))
      .catch((error) => {
        setTimeout(() => this.#retry(revision), RETRY_MS);
        return { revision, values: this.#tiles.get(index)?.values, fault: explain(error) };
      });
    this.#loading.delete(index);
    this.#tiles.delete(index);
    this.#tiles.set(index, tile);
    const [oldest] = this.#tiles.keys();
    if (this.#tiles.size > KEPT_TILES) this.#tiles.delete(oldest);
    this.onChange();
  }

  /** @param {number} revision */
  #retry(revision) {
    if (revision === this.#revision) this.invalidate();
    this.onChange();
  }
}

/** The tiles that hold these samples. @param {number} first @param {number} end */
function covering(first, end) {
  const lowest = Math.floor(first / TILE);
  return Array.from({ length: Math.ceil(end / TILE) - lowest }, (_, step) => lowest + step);
}
