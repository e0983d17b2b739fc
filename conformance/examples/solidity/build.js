// Compiles the harness of each set-up, and writes the result to `build/` beside that set-up.
//
//     node build.js [SETUP.json...]

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");

const OUTPUTS = ["abi", "evm.bytecode.object", "evm.methodIdentifiers"];

function die(message) {
  console.error(message);
  process.exit(1);
}

function build(setup) {
  const folder = path.dirname(setup);
  const recipe = JSON.parse(fs.readFileSync(setup, "utf8")).build;
  const { solc = "solc", settings } = recipe;
  const near = createRequire(path.resolve(setup));
  const install = `run: npm ci --prefix ${folder}`;

  let compiler;
  try {
    compiler = near(solc);
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND") throw error;
    die(`The package ${solc} is missing; ${install}`);
  }

  // The adapter compares these digests, so that it never tests a stale build.
  const digests = {};
  function read(name) {
    const places = [folder, ...(near.resolve.paths(solc) ?? [])];
    const file = places.map((place) => path.resolve(place, name)).find(fs.existsSync);
    if (!file) return { error: `there is no such file; if it is a package's, ${install}` };
    const bytes = fs.readFileSync(file);
    digests[path.relative(folder, file)] = createHash("sha256").update(bytes).digest("hex");
    return { contents: bytes.toString() };
  }
  read(`${solc}/package.json`); // A new compiler calls for a new build too.

  // Each is given as FILE:NAME. The path is made absolute, or solc would drop an import's `../`.
  const targets = [recipe.token, recipe.governor].map((target) => {
    const [file, name] = target.split(":");
    return { file: path.resolve(folder, file), name };
  });
  const sources = {};
  const outputSelection = {};
  for (const { file, name } of targets) {
    sources[file] = { content: read(file).contents ?? die(`There is no file ${file}.`) };
    outputSelection[file] = { ...outputSelection[file], [name]: OUTPUTS };
  }

  const input = { language: "Solidity", sources, settings: { ...settings, outputSelection } };
  const output = JSON.parse(compiler.compile(JSON.stringify(input), { import: read }));
  const errors = (output.errors ?? []).filter(({ severity }) => severity === "error");
  if (errors.length) die(errors.map((error) => error.formattedMessage).join(""));

  const [token, governor] = targets.map(({ file, name }) => {
    const { abi, evm } = output.contracts?.[file]?.[name] ?? die(`${file} has no ${name}.`);
    if (!/^[0-9a-f]+$/.test(evm.bytecode.object)) {
      die(`${name} cannot be deployed: it is abstract, or needs a linked library.`);
    }
    const parameters = abi.find(({ type }) => type === "constructor")?.inputs ?? [];
    return { code: evm.bytecode.object, parameters, selectors: evm.methodIdentifiers };
  });

  const built = JSON.stringify({ recipe, digests, token, governor });
  fs.mkdirSync(path.join(folder, "build"), { recursive: true });
  fs.writeFileSync(path.join(folder, "build", path.basename(setup)), built);
}

const named = process.argv.slice(2);
for (const setup of named.length ? named : [path.join(__dirname, "setup.json")]) build(setup);
