// Bundles the extension and the sidebar's page into dist/, with the licences of what went in.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, metafile: true, outdir: "dist", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...shared,
    entryPoints: { extension: "src/extension.ts" },
    platform: "node",
    target: "node20",
    external: ["vscode"],
  }),
  build({
    ...shared,
    entryPoints: { page: "page/main.tsx" },
    target: "es2022",
    loader: { ".ttf": "file" },
    assetNames: "[name]",
  }),
]);

const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
const folders = inputs.flatMap(
  (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
);
writeFileSync(
  "dist/third-party-notices.txt",
  [...new Set(folders)].sort().map(notice).join("\n\n"),
);

function notice(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const licences = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"));
  return [`== ${name} ${version} ==`, ...licences].join("\n\n");
}
