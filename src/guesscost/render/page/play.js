import { byId, capitalised, chosen, clamp, enable, html } from "./dom.js";
import { share } from "./problem.js";

/** @typedef {import("./problem.js").Problem} Problem */
/** @typedef {Answer & { x: number, paid: bigint, risked: bigint }} Move */

const ARROWS = { lower: "←", higher: "→", hit: "●" };

/** The game, on either side. */
export class Play {
  /** @param {Problem} problem */
  constructor(problem) {
    this.problem = problem;
    /** @type {Move[]} */
    this.moves = [];
    this.secret = 0;
    this.hinting = false;
    this.focused = 0;
    const { plain, words } = problem.data;
    const uneven = problem.whole.prices.lower !== problem.whole.prices.higher;
    const which = uneven ? ` if ${words.lower} / if ${words.higher}` : "";
    this.legend = plain ? "" : `Under each value is its price${which}`;
    this.buttons = problem.names.map((_, x) => this.button(x));
    const longest = Math.max(
      ...this.buttons.flatMap((b) => [...b.childNodes].map((n) => n.textContent?.length ?? 0)),
    );
    byId("line").style.setProperty("--cell", `${clamp(0.62 * longest + 0.45, 2.1, 11)}rem`);
    byId("line").addEventListener("keydown", (event) => this.key(event));
    byId("line").addEventListener("pointerleave", () => this.showPurse(null));
    byId("mode").addEventListener("change", () => this.reset());
    byId("again").addEventListener("click", () => this.reset());
    byId("undo").addEventListener("click", () => {
      this.moves.pop();
      this.show();
    });
    byId("hint").addEventListener("click", () => {
      this.hinting = !this.hinting;
      this.show();
    });
  }

  /** @param {number} x */
  button(x) {
    const { problem } = this;
    const button = html("button", { type: "button" }, problem.names[x]);
    if (!problem.data.plain) button.append(html("small", {}, this.priceText(x)));
    button.addEventListener("click", () => this.guess(x));
    button.addEventListener("pointerenter", () => this.showPurse(x));
    button.addEventListener("focus", () => {
      this.focused = x;
      this.showPurse(x);
    });
    return button;
  }

  /** @param {number} x */
  priceText(x) {
    const { prices } = this.problem;
    const both = new Set([prices.lower[x], prices.higher[x]]);
    return [...both].map((price) => this.problem.money(price)).join(" / ");
  }

  reset() {
    const { problem } = this;
    const chances = problem.whole.chances.slice(0, problem.outcomes);
    let ticket = Math.random() * chances.reduce((a, b) => a + b);
    for (this.secret = 0; this.secret < chances.length - 1; this.secret++) {
      ticket -= chances[this.secret];
      if (ticket < 0) break;
    }
    this.moves = [];
    byId("line").replaceChildren(...this.buttons.slice(0, problem.count));
    byId("line").classList.toggle("short", problem.count <= 30);
    this.show();
  }

  /** @returns {Span & { paid: bigint }} */
  get now() {
    return this.moves.at(-1) ?? { lo: 0, hi: this.problem.count, paid: 0n };
  }

  get thinking() {
    return chosen("mode") === "think";
  }

  /** The least sum that is sure to win; or, when the plan guesses, the most that it pays. */
  get purse() {
    const { problem } = this;
    /** @type {(span: Span) => bigint} */
    const planned = (span) => {
      if (span.lo === span.hi) return 0n;
      const totals = problem.answers(problem.planned(span), span).map((a) => a.price + planned(a));
      return totals.reduce((a, b) => (a > b ? a : b));
    };
    const all = { lo: 0, hi: problem.count };
    return this.thinking ? planned(all) : problem.cost(all);
  }

  /** @param {number} x */
  guess(x) {
    const { problem, now } = this;
    if (this.thinking || x < now.lo || x >= now.hi) return;
    const fair = chosen("mode") === "random";
    this.record(x, fair ? problem.truth(x, now, this.secret) : problem.dearest(x, now));
  }

  /** @param {number} x @param {Answer} answer */
  record(x, answer) {
    const { now } = this;
    const risked = now.paid + this.problem.risk(x, now);
    this.moves.push({ ...answer, x, paid: now.paid + answer.price, risked });
    this.show();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const perRow = getComputedStyle(byId("line")).gridTemplateColumns.split(" ").length;
    const { count } = this.problem;
    /** @type {Record<string, number>} */
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -perRow,
      ArrowDown: perRow,
      Home: -count,
      End: count,
    };
    const { lo, hi } = this.now;
    if (!(event.key in steps) || lo === hi) return;
    event.preventDefault();
    this.buttons[clamp(this.focused + steps[event.key], lo, hi - 1)].focus();
    this.showLine();
  }

  show() {
    const { problem, moves, purse, thinking } = this;
    const fatal = thinking ? -1 : moves.findIndex((move) => move.risked > purse);
    byId("prompt").textContent = this.prompt(fatal >= 0);
    byId("moves").replaceChildren(
      ...moves.map((move, turn) => {
        const text = `${problem.names[move.x]}: ${problem.data.words[move.side]}, paid ${problem.money(move.price)}`;
        return turn === fatal ? html("li", { class: "fatal" }, `✕ ${text}`) : html("li", {}, text);
      }),
    );
    byId("lost").textContent =
      fatal < 0
        ? ""
        : `✕ Guessing ${problem.names[moves[fatal].x]} lost the guarantee: from there, even best play could cost ${problem.money(moves[fatal].risked)} in all.`;
    byId("hint").hidden = thinking;
    byId("hint").setAttribute("aria-pressed", String(this.hinting));
    enable(byId("undo"), moves.length > 0);
    this.showLine();
    this.showAnswers();
    this.showPurse(null);
  }

  /** @param {boolean} lost Whether the guarantee is. */
  prompt(lost) {
    const { problem, now, purse } = this;
    const { threshold, words } = problem.data;
    if (now.lo === now.hi) {
      const over = now.paid > purse ? `, which is ${problem.money(now.paid - purse)} too much` : "";
      const luck = lost && !over ? " That was luck." : "";
      const paid = `${this.thinking ? "I" : "You"} paid ${problem.money(now.paid)} of ${problem.money(purse)}`;
      return `Found: ${problem.describe(now.lo)}. ${paid}${over}.${luck}`;
    }
    const last = this.moves.at(-1);
    if (this.thinking) {
      const name = problem.names[problem.planned(now)];
      const opening = last
        ? ""
        : `Think of ${threshold ? "a boundary" : "a value"} in ${problem.spanText(now)}. `;
      return opening + (threshold ? `Does ${name} pass?` : `Is it ${name}?`);
    }
    const fair = chosen("mode") === "random";
    const opening = fair
      ? "I have picked a secret."
      : "I give the dearest answer that can be true.";
    const news = last ? `${capitalised(words[last.side])}.` : opening;
    if (!this.hinting) return `${news} Pick from ${problem.spanText(now)}.`;
    const best = problem.names[problem.best(now)];
    return `${news} Pick ★ ${best}: the rest then costs at most ${problem.money(problem.cost(now))}.`;
  }

  showLine() {
    const { problem, now, thinking } = this;
    const over = now.lo === now.hi;
    const hinting = this.hinting && !thinking && !over;
    const left = this.purse - now.paid;
    const marked = over ? -1 : thinking ? problem.planned(now) : hinting ? problem.best(now) : -1;
    const hadFocus = byId("line").contains(document.activeElement);
    this.focused = over
      ? Math.min(this.focused, problem.count - 1)
      : clamp(this.focused, now.lo, now.hi - 1);
    const tried = new Map(this.moves.map((move) => [move.x, move.side]));
    this.buttons.slice(0, problem.count).forEach((button, x) => {
      const open = now.lo <= x && x < now.hi;
      const safe = hinting && open && problem.risk(x, now) <= left;
      const side = tried.get(x);
      button.className = side ? "tried" : safe ? "safe" : open ? "open" : "out";
      button.classList.toggle("marked", x === marked || side === "hit");
      button.dataset.mark = side ? ARROWS[side] : hinting && x === marked ? "★" : safe ? "✓" : "";
      button.tabIndex = x === this.focused && !thinking ? 0 : -1;
      enable(button, open && !thinking);
    });
    if (hadFocus) this.buttons[this.focused].focus({ preventScroll: true });
  }

  showAnswers() {
    const { problem, now } = this;
    const hadFocus = byId("answers").contains(document.activeElement);
    const x = problem.planned(now);
    const answers = this.thinking && now.lo < now.hi ? problem.answers(x, now) : [];
    const buttons = answers
      .sort((a, b) => a.lo + a.hi - b.lo - b.hi)
      .map((answer) => {
        const word = answer.side === "hit" ? "Yes" : capitalised(problem.data.words[answer.side]);
        const button = html("button", { type: "button" }, word);
        button.addEventListener("click", () => this.record(x, answer));
        return button;
      });
    byId("answers").replaceChildren(...buttons);
    if (hadFocus) (buttons[0] ?? byId("again")).focus({ preventScroll: true });
  }

  /** @param {number | null} x The value under the pointer. */
  showPurse(x) {
    const { problem, now, purse } = this;
    const scale = now.paid > purse ? now.paid : purse;
    /** @type {(kind: string, from: bigint, to: bigint) => HTMLElement} */
    const piece = (kind, from, to) => {
      const right = Math.min(share(to, scale), 1);
      return html("i", {
        class: kind,
        style: `right: ${100 * share(from, scale)}%; left: ${100 - 100 * right}%`,
      });
    };
    const pieces = [
      piece("left", 0n, purse),
      ...this.moves.map((m) => piece("spent", m.paid - m.price, m.paid)),
    ];
    if (now.paid > purse) pieces.push(piece("debt", purse, now.paid));
    let preview = "";
    if (x !== null && !this.thinking && now.lo <= x && x < now.hi) {
      const { price } = problem.dearest(x, now);
      pieces.push(piece("next", now.paid, now.paid + price));
      const answers = problem
        .answers(x, now)
        .filter((answer) => answer.side !== "hit" || answer.price);
      const prices = answers.map(
        (answer) => `${problem.money(answer.price)} if ${problem.data.words[answer.side]}`,
      );
      preview = problem.data.plain ? `${problem.names[x]} if wrong` : prices.join(", ");
      if (this.hinting) preview = `at most ${problem.money(problem.risk(x, now))} from here`;
    }
    byId("purse").textContent = problem.money(purse - now.paid);
    byId("preview").textContent = preview ? `Costs ${preview}` : this.legend;
    byId("purse-bar").replaceChildren(...pieces);
  }
}
