// Its job.json lies beside FILE. Each n gets a new context, and so new globals.
const fs = require("node:fs");
const path = require("node:path");
const util = require("node:util");
const vm = require("node:vm");

const [file, first, step, last] = process.argv.slice(2);
const job = JSON.parse(fs.readFileSync(path.join(path.dirname(file), "job.json"), "utf8"));
const ownRequire = require("node:module").createRequire(path.resolve(job.path));

// The console of a context prints nothing.
const print = (...items) => fs.writeSync(1, `${util.format(...items)}\n`);

// LeetCode supplies this library as _.
function lodash() {
  try {
    return ownRequire("lodash");
  } catch {
    fs.writeFileSync(path.join(path.dirname(file), "lacks-lodash"), "");
    process.exit(1);
  }
}

function call(script, n) {
  // An ordinary global object, where Node has one, is many times quicker.
  const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY ?? {});
  const module = { exports: {} };
  const console = new Proxy({}, { get: () => print });
  Object.assign(context, { console, module, exports: module.exports, process, performance });
  context.require = (name) => ownRequire(name);
  Object.defineProperty(context, "_", {
    configurable: true,
    get: lodash,
    set: (value) => Object.defineProperty(context, "_", { value, writable: true }),
  });
  return script.runInContext(context)(n);
}

try {
  // In a function, the solution's names are local, which is quicker. So is Math, around it.
  const source = `(Math => function () {${job.text}\n;return ${job.call}})(Math)()`;
  new vm.Script(job.text, { filename: "solution" }); // For a syntax error in its own terms.
  const script = new vm.Script(source, { filename: "solution" });
  for (let n = Number(first); n <= Number(last); n += Number(step)) {
    const got = call(script, n);
    const text = typeof got === "bigint" ? got : util.inspect(got === 0 ? 0 : got);
    fs.appendFileSync(file, `${String(text).replaceAll("\n", " ")}\n`);
  }
  process.exit(0);
} catch (error) {
  const line = /solution:(\d+)/.exec(error?.stack);
  fs.writeSync(2, `\n${line ? `line ${line[1]}: ` : ""}${error}\n`);
  process.exit(1);
}
