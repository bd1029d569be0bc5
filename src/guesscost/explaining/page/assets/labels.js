const WORDS = /\p{L}+|\p{N}+|./gsu;

/**
 * Shorten labels to about `most` letters, so that those which differ still look different.
 * @param {string[]} labels @param {number} most @returns {string[]}
 */
export function brief(labels, most) {
  const longest = Math.max(...labels.map((label) => [...label].length));
  if (longest <= most) return labels;
  const [cores, count] = [withoutWhatAllShare(labels), new Set(labels).size];
  for (let room = most; room < longest; room += 2) {
    const short = cores.map((core) => shortened(core, room));
    if (new Set(short).size === count) return short;
  }
  return labels;
}

/** A word is shared if every label has it in the same place, from either end. @param {string[]} labels */
function withoutWhatAllShare(labels) {
  const all = labels.map((label) => label.match(WORDS) ?? []);
  const isShared = (/** @type {number} */ place) =>
    all.every((words) => words.at(place) === all[0].at(place));
  return all.map((words, at) => {
    let [core, shared] = ["", ""];
    const skipped = () => (shared.length > 2 ? "…" : shared);
    for (const [place, word] of words.entries()) {
      if (isShared(place) || isShared(place - words.length)) shared += word;
      else [core, shared] = [core + skipped() + word, ""];
    }
    return core ? core + skipped() : labels[at];
  });
}

/** @param {string} text @param {number} most */
function shortened(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const tail = Math.floor((most - 1) / 2);
  return `${letters.slice(0, most - 1 - tail).join("")}…${letters.slice(-tail).join("")}`;
}
