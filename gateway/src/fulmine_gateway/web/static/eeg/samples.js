// A recording's samples, fetched in tiles as they come into view.

import { apiUrl, request } from "../api.js";
import { toast } from "../dom.js";

export const TILE = 1024;

const KEPT_TILES = 128;
const PARALLEL = 3;

export class Samples {
  #tiles = new Map();
  #loading = new Set();
  #revision = 0;

  constructor(path, onLoad) {
    this.path = path;
    this.onLoad = onLoad;
  }

  /** New frames have come, so tiles with holes may now be different. */
  invalidate() {
    this.#revision += 1;
  }

  /** A channel's part of a tile, or undefined while it is not loaded. */
  channel(tile, channel) {
    return this.#tiles.get(tile)?.values?.subarray(channel * TILE, (channel + 1) * TILE);
  }

  /** Start loading what is absent or stale of samples `first` up to `end`, the latest first. */
  want(first, end) {
    for (let index = Math.ceil(end / TILE) - 1; (index + 1) * TILE > first; index -= 1) {
      if (this.#loading.size >= PARALLEL) return;
      const tile = this.#tiles.get(index);
      const isFresh = tile && (tile.isWhole || tile.revision === this.#revision);
      if (!isFresh && !this.#loading.has(index)) this.#load(index);
    }
  }

  async #load(index) {
    const tile = { revision: this.#revision };
    this.#loading.add(index);
    try {
      const url = apiUrl(`${this.path}/eeg/samples`, { first: index * TILE, count: TILE });
      tile.values = new Float32Array(await (await request(url)).arrayBuffer());
      tile.isWhole = !tile.values.includes(Number.NaN);
    } catch (error) {
      toast(error.message);
    }
    this.#loading.delete(index);
    this.#tiles.delete(index);
    this.#tiles.set(index, tile);
    if (this.#tiles.size > KEPT_TILES) this.#tiles.delete(this.#tiles.keys().next().value);
    this.onLoad();
  }
}
