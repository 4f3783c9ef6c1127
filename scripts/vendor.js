// Refreshes the libraries that ship with the page, from the versions in package.json. Usage: npm run vendor
// Each NAME.d.ts in the folder says what NAME.js exports, so it is both the bundle's entry and its types.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const FOLDER = "app/dashboard/vendor";
const SWAGGER = "node_modules/swagger-ui-dist";

async function bundle(entry) {
  const { metafile } = await build({
    stdin: { contents: readFileSync(`${FOLDER}/${entry}`, "utf8"), resolveDir: ".", loader: "ts" },
    outfile: `${FOLDER}/${entry.replace(".d.ts", ".js")}`,
    bundle: true,
    format: "esm",
    minify: true,
    metafile: true,
    legalComments: "none",
  });
  return Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
}

function licence(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|swagger-ui-bundle.js.licen)/i.test(file));
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  return [`== ${name} ${version} (${license}) ==`, ...texts].join("\n\n");
}

const entries = readdirSync(FOLDER).filter((file) => file.endsWith(".d.ts"));
const packages = new Set([SWAGGER, ...(await Promise.all(entries.map(bundle))).flat()]);
for (const file of ["swagger-ui-bundle.js", "swagger-ui.css"]) copyFileSync(`${SWAGGER}/${file}`, `${FOLDER}/${file}`);
writeFileSync(`${FOLDER}/LICENSES.txt`, `${[...packages].map(licence).sort().join("\n\n\n")}\n`);
