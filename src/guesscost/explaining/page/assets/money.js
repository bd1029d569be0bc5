/** @param {string} spaced */
export function bigInts(spaced) {
  return spaced.split(" ").map(BigInt);
}

/** @param {bigint} part @param {bigint} whole */
export function share(part, whole) {
  return whole ? Number((part * 100000n) / whole) / 100000 : 0;
}

/** @param {bigint} scaled The number times 10 ** places. @param {number} places */
export function decimal(scaled, places) {
  const digits = String(scaled).padStart(places + 1, "0");
  return places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

/** Whole units in the user's terms, as the library shows them. */
export class Money {
  /** @param {Data} data */
  constructor(data) {
    this.unit = bigInts(data.unit);
    this.rounded = data.rounded;
  }

  /** In full if it ends, and otherwise shortened and marked. @param {bigint} units @returns {string} */
  text(units) {
    if (units < 0n) return `−${this.text(-units)}`;
    const [top, bottom] = [units * this.unit[0], this.unit[1]];
    return (
      (!this.rounded.prices && inFull(top, bottom)) || roughly(top, bottom, this.rounded.prices)
    );
  }

  /** In the shorter of those forms. @param {bigint} total @param {bigint} weight */
  mean(total, weight) {
    const [top, bottom] = [total * this.unit[0], (weight || 1n) * this.unit[1]];
    const full = !this.rounded.means && inFull(top, bottom);
    const rough = roughly(top, bottom, this.rounded.means);
    return full && full.length <= rough.length ? full : rough;
  }
}

/** Empty if it never ends. @param {bigint} top @param {bigint} bottom */
function inFull(top, bottom) {
  const places = bottom === 1n ? 0 : 4 * String(bottom).length;
  const scaled = top * 10n ** BigInt(places);
  if (scaled % bottom) return "";
  return places ? decimal(scaled / bottom, places).replace(/\.?0+$/, "") : String(top);
}

/** @param {bigint} top @param {bigint} bottom @param {boolean} isRounded */
function roughly(top, bottom, isRounded) {
  if (isRounded && top >= 10n ** 12n * bottom) return `~${Number(top / bottom).toExponential(11)}`;
  if (top >= 100000n * bottom) return `~${decimal((20n * top + bottom) / (2n * bottom), 1)}`;
  const shift = String(bottom).length + 17;
  const number = Number(`${(top * 10n ** BigInt(shift)) / bottom}e-${shift}`);
  return `~${Number(number.toPrecision(6))}`;
}
