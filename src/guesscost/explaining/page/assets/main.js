import { byId, onSlide, slider } from "./dom.js";
import { Play } from "./play.js";
import { Problem } from "./problem.js";
import { sceneOf } from "./scene.js";
import { Table } from "./table.js";
import { Trees } from "./trees.js";
import { offerTyping, Walker } from "./walker.js";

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

/** Leave out what would go by another objective than the headline's. @param {Problem} problem */
function keepToTheObjective(problem) {
  const modes = [...byId("mode").querySelectorAll("input")];
  const offered = !problem.hasTable ? ["think"] : problem.byMean ? ["random", "think"] : null;
  for (const mode of modes.filter(({ value }) => offered && !offered.includes(value)))
    mode.parentElement?.remove();
  byId("mode").querySelector("input")?.click();
  byId("table").hidden = !problem.hasTable;
  byId("sizing").hidden = !problem.hasTable || problem.count === 1;
  byId("notice").textContent = !problem.hasTable
    ? "Within a budget, the best guess depends on what is already spent. So there is no table here, and it is the plan that guesses."
    : problem.byMean
      ? "This page is about the average. It leaves out the perfect opponent, who plays for the worst case."
      : "";
}

/** @param {Data} data @param {Whole} whole */
function showWhole(data, whole) {
  const problem = new Problem(data, whole);
  keepToTheObjective(problem);
  const [play, table] = [new Play(problem), problem.hasTable ? new Table(problem) : null];
  const trees = new Trees(data, sceneOf(problem), data.costs);
  const resize = (/** @type {number} */ count) => {
    problem.count = count;
    slider("size").value = byId("size-shown").textContent = String(count);
    // The slider must stay under the finger, however long the words above it become.
    const before = byId("sizing").getBoundingClientRect().top;
    for (const [id, text] of Object.entries(problem.prefix.texts)) byId(id).textContent = text;
    const header = /** @type {HTMLElement} */ (byId("rules").parentElement);
    header.style.minHeight = `${header.offsetHeight}px`;
    scrollBy(0, byId("sizing").getBoundingClientRect().top - before);
    play.resize();
    table?.reset();
    trees.reset(sceneOf(problem), problem.prefix.costs);
  };
  slider("size").max = String(problem.count);
  onSlide("size", resize);
  resize(problem.count);
  watchLooks(() => {
    byId("rules").parentElement?.removeAttribute("style");
    table?.redraw();
    trees.redraw();
  });
}

/** @param {Data} data @param {Scene} sketch */
function showSketch(data, sketch) {
  for (const id of ["sizing", "play", "table"]) byId(id).hidden = true;
  const others = data.walker
    ? "Type any other below."
    : "This plan is too large to hold here, so for any other, use guesscost replay with --secret.";
  byId("notice").textContent =
    `The game and the table need ${data.mostInFull} values or fewer. Here are the widest ` +
    `branches of each tree, and every step for ${sketch.samples.length} of the secrets. ${others}`;
  const trees = new Trees(data, sketch, data.costs);
  if (data.walker) offerTyping(new Walker(data, data.walker, sketch), trees);
  watchLooks(() => trees.redraw());
}

/** @type {Data} */
const pageData = JSON.parse(byId("data").textContent ?? "");
if (pageData.whole) showWhole(pageData, pageData.whole);
if (pageData.sketch) showSketch(pageData, pageData.sketch);
