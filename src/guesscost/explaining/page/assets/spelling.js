import { bigInts } from "./money.js";

/** @typedef {[bigint, bigint]} Ratio */

const POWER = /^([-+]?)(\d{1,101})(?:\^|\*\*)(\d{1,3})$/;
const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d{1,3}))?$/i;
const PART_OF_A_TIME = /(\d*\.?\d+)(\p{L}+?)(?:,?and|[,:])?(?=[\d.]|$)/gu;

/**
 * Read a value as the command does: 1,000, .5, 1e17, 2^40, 1G or 1h30m.
 * @param {string} typed @param {Record<string, string>} units By word, the ratio to the range's own.
 * @returns {Ratio | null}
 */
export function amountIn(typed, units) {
  const text = typed.replace(/[\s_]|,(?=\d{3}(?!\d))/g, "").replace("−", "-");
  const [, digits, word] = /** @type {string[]} */ (/^(.*?)(\p{L}*)$/su.exec(text));
  return inUnit(digits, word, units) ?? ("s" in units ? timeIn(text, units) : null);
}

/** @param {string} digits @param {string} word @param {Record<string, string>} units @returns {Ratio | null} */
function inUnit(digits, word, units) {
  const number = numberIn(digits);
  if (number?.[0] === 0n && !word) return number; // Zero needs no unit.
  const known = [word, word.toLowerCase()].find((each) => Object.hasOwn(units, each));
  if (!number || known === undefined) return null;
  const [top, bottom] = bigInts(units[known]);
  return [number[0] * top, number[1] * bottom];
}

/** @param {string} text @returns {Ratio | null} */
function numberIn(text) {
  const power = POWER.exec(text);
  if (power) return [BigInt(`${power[1]}1`) * BigInt(power[2]) ** BigInt(power[3]), 1n];
  const parts = DECIMAL.exec(text);
  if (!parts) return null;
  const [, sign, whole, fraction = "", exponent = "0"] = parts;
  const shift = Number(exponent) - fraction.length;
  const [up, down] = [shift, -shift].map((places) => 10n ** BigInt(Math.max(places, 0)));
  return [BigInt(sign + whole + fraction) * up, down];
}

/** A time in several parts, such as 1h30m, 1:30:00 or PT1H30M. @param {string} text @param {Record<string, string>} units @returns {Ratio | null} */
function timeIn(text, units) {
  const parts = text
    .replace(/^(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/, "$1h$2m$3s")
    .replace(/^P(\d+D)?T/, "$1");
  if (!parts || parts.replace(PART_OF_A_TIME, "")) return null;
  let [top, bottom] = [0n, 1n];
  for (const [, digits, word] of parts.matchAll(PART_OF_A_TIME)) {
    const part = inUnit(digits, word, units);
    if (!part) return null;
    [top, bottom] = [top * part[1] + part[0] * bottom, bottom * part[1]];
  }
  return [top, bottom];
}
