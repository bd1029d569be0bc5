/* What document.py writes into the page. Lists of amounts are whole numbers parted by spaces.
   Pairs hold the plan's, and then bisection's. */
type Side = "lower" | "higher" | "hit";
type Costs = { worst: string; mean: string };
type Turn = { guess: string; answer: string; cost: string; paid: string };
type Branch = { place: number; parent: number | null; text: string };
/* A number among the turns says how many are left out. */
type Walk = { branches: number[]; turns: (Turn | number)[]; paid: string; height: number };
type Sample = { place: number; words: string; walks: Walk[] };

type Scene = {
  ends: string[];
  trees: Branch[][];
  samples: Sample[];
  dearest: number;
  guarantee: number;
  complete?: boolean;
};

type Whole = {
  names: string[];
  unit: string;
  rounded: boolean;
  prices: { lower: string; higher: string; hit?: string };
  chances: number[];
  outcomes: string[];
  costs: string[];
  best: number[][];
  prefixes: { costs: Costs[]; guesses: number[] }[];
};

type Data = {
  threshold: boolean;
  objective: "worst" | "mean";
  standing: string;
  words: Record<Side, string>;
  plain: boolean;
  depth: number | null;
  mostInFull: number;
  costs: Costs[];
  listings: string[];
  whole: Whole | null;
  sketch: Scene | null;
};

/* The values lo <= i < hi. */
type Span = { lo: number; hi: number };
type Answer = Span & { side: Side; price: bigint; rest: bigint };
