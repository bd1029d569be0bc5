import { byId, slider } from "./dom.js";
import { Play } from "./play.js";
import { Problem } from "./problem.js";
import { sceneOf } from "./scene.js";
import { Table } from "./table.js";
import { Trees } from "./trees.js";

/** @param {Data} data */
function rules({ plain, threshold, words }) {
  if (plain) return "I pick a number. Each wrong guess x costs you x, and I say higher or lower.";
  if (!threshold) return "I pick a value. Each guess has a price, and I say higher or lower.";
  return `Values ${words.higher} up to a secret boundary, and ${words.lower} after it. Every probe has a price.`;
}

/** @param {Problem} problem */
function headline(problem) {
  const { data, count, prefix } = problem;
  const [{ worst, mean }, values] = [prefix.costs[0], problem.spanText({ lo: 0, hi: count })];
  if (data.objective === "mean")
    return `Searching ${values} costs ${mean} on average, ${worst} at most.`;
  return `${worst} guarantees ${data.threshold ? "an answer" : "a win"} on ${values}.`;
}

/** Call back when the width or the colour scheme changes. @param {() => void} redraw */
function watchLooks(redraw) {
  let width = document.documentElement.clientWidth;
  const check = () => {
    if (width === document.documentElement.clientWidth) return;
    width = document.documentElement.clientWidth;
    redraw();
  };
  addEventListener("resize", check);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

/** @param {Data} data @param {Whole} whole */
function showWhole(data, whole) {
  const problem = new Problem(data, whole);
  const [play, table] = [new Play(problem), new Table(problem)];
  const trees = new Trees(data, sceneOf(problem), data.costs);
  const size = slider("size");
  const resize = () => {
    problem.count = size.valueAsNumber;
    byId("size-shown").textContent = size.value;
    byId("headline").textContent = headline(problem);
    play.reset();
    table.reset();
    trees.reset(sceneOf(problem), problem.prefix.costs);
  };
  size.max = String(problem.count);
  size.value = size.max;
  size.addEventListener("input", resize);
  byId("sizing").hidden = problem.count === 1;
  resize();
  watchLooks(() => {
    table.redraw();
    trees.redraw();
  });
}

/** @param {Data} data @param {Scene} sketch */
function showSketch(data, sketch) {
  for (const id of ["sizing", "play", "table"]) byId(id).hidden = true;
  byId("notice").hidden = false;
  byId("notice").textContent =
    `The game and the table need ${data.mostInFull} values or fewer. ` +
    `Here are the widest branches of each tree, and ${sketch.samples.length} of the secrets.`;
  const trees = new Trees(data, sketch, data.costs);
  watchLooks(() => trees.redraw());
}

/** @type {Data} */
const pageData = JSON.parse(byId("data").textContent ?? "");
byId("rules").textContent = rules(pageData);
byId("standing").textContent = `${pageData.standing} Made by guesscost.`;
if (pageData.whole) showWhole(pageData, pageData.whole);
if (pageData.sketch) showSketch(pageData, pageData.sketch);
