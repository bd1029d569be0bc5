/** What the reader has chosen and played. It lasts as long as the browser's tab. */
export class Memory {
  /** @param {string} key Another page has another one. */
  constructor(key) {
    this.key = `guesscost ${key}`;
    /** @type {Kept} */
    this.kept = { games: {}, hinting: false };
    withStorage((storage) => {
      this.kept = JSON.parse(storage.getItem(this.key) ?? "null") ?? this.kept;
    });
  }

  /** @param {Partial<Kept>} changes */
  keep(changes) {
    Object.assign(this.kept, changes);
    withStorage((storage) => storage.setItem(this.key, JSON.stringify(this.kept)));
  }
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A notebook's frame, or the browser's settings, may forbid it. The page works without.
  }
}
