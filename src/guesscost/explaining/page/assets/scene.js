/** @typedef {import("./problem.js").Problem} Problem */

/** @param {Span} span */
function middle({ lo, hi }) {
  return Math.floor((lo + hi - 1) / 2);
}

/** Follow a way of guessing to every outcome. @param {Problem} problem @param {(span: Span) => number} guessFor */
function explore(problem, guessFor) {
  const { threshold, words, depth } = problem.data;
  /** @type {Branch[]} */
  const tree = [];
  /** @type {{ branches: number[], turns: Turn[], paid: bigint }[]} */
  const games = [];
  /** @type {(span: Span, branches: number[], turns: Turn[], paid: bigint) => void} */
  const visit = (span, branches, turns, paid) => {
    if (span.lo === span.hi) {
      games[span.lo] = { branches, turns, paid };
      return;
    }
    const x = guessFor(span);
    const drawn = depth === null || turns.length < depth;
    const path = drawn ? [...branches, tree.length] : branches;
    const place = (x + (threshold ? 1 : 0.5)) / problem.outcomes;
    if (drawn) tree.push({ place, parent: branches.at(-1) ?? null, text: problem.names[x] });
    for (const answer of problem.answers(x, span)) {
      const [cost, sum] = [
        problem.money.text(answer.price),
        problem.money.text(paid + answer.price),
      ];
      const turn = [problem.names[x], words[answer.side], cost, sum];
      visit(answer, path, [...turns, turn], paid + answer.price);
    }
  };
  visit({ lo: 0, hi: problem.count }, [], [], 0n);
  const dearest = games.reduce(
    (found, game, at) => (game.paid >= games[found].paid ? at : found),
    0,
  );
  return { tree, games, dearest, worst: games[dearest].paid };
}

/** Both trees and every secret, in the form that a large problem's sketch comes in. @param {Problem} problem @returns {Scene} */
export function sceneOf(problem) {
  const both = [explore(problem, (span) => problem.planned(span)), explore(problem, middle)];
  const [plan, bisection] = both;
  const samples = plan.games.map((_, outcome) => ({
    place: (outcome + 0.5) / problem.outcomes,
    words: problem.describe(outcome),
    walks: both.map(({ games }) => {
      const { branches, turns, paid } = games[outcome];
      return { branches, turns, units: String(paid) };
    }),
  }));
  return {
    ends: [problem.names[0], problem.names[problem.count - 1]],
    trees: both.map(({ tree }) => tree),
    samples,
    complete: true,
    dearest: bisection.dearest,
    guarantee: String(plan.worst),
  };
}
