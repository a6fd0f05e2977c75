// Bundles src/ with its dependencies into dist/. Loading a few files in place of some thousands is
// what keeps start-up short, and each command's code stays in a chunk that only it loads.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

process.chdir(path.join(import.meta.dirname, '..'));
fs.rmSync('dist', { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: { stagedoor: 'src/cli/main.ts', worker: 'src/webhook/server/worker/main.ts' },
  // esbuild noted the working directory when it was imported.
  absWorkingDir: process.cwd(),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  metafile: true,
  plugins: [onlyWhatIsUsedOf('@kubernetes/client-node')],
  alias: {
    // node-fetch, under the Kubernetes client, loads this only as a fallback for Node's own URL. It would
    // load `punycode`, which makes Node 21 and later print a deprecation warning.
    'whatwg-url': 'node:url',
  },
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});

// It stays a file of its own, which is read only when a Stage needs it.
fs.copyFileSync('src/kubernetes/schema/snapshot.json', 'dist/snapshot.json');

for (const folder of bundledPackages()) listLibrary(folder);

/** The package's index exports clients for exec, cp and more. It does not declare that unused ones may be left out. */
function onlyWhatIsUsedOf(name) {
  const folder = fs.realpathSync(path.join('node_modules', name));
  const resolve = ({ importer, resolveDir, path: file }) =>
    path.dirname(importer) === path.join(folder, 'dist')
      ? { path: path.join(resolveDir, file), sideEffects: false }
      : undefined;
  return { name, setup: (bundler) => bundler.onResolve({ filter: /^\.\/.*\.js$/ }, resolve) };
}

function bundledPackages() {
  const folders = Object.keys(metafile.inputs).map(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0],
  );
  return [...new Set(folders.filter(Boolean))];
}

/** A scanner cannot see into a bundle. It knows a library by a package.json, so each gets one, beside its licence. */
function listLibrary(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const target = `dist/libraries/${name}@${version}`;
  fs.mkdirSync(target, { recursive: true });
  fs.writeFileSync(path.join(target, 'package.json'), JSON.stringify({ name, version, license }));
  for (const file of fs.readdirSync(folder).filter((entry) => /^(licen[sc]e|notice)/i.test(entry))) {
    fs.cpSync(path.join(folder, file), path.join(target, file), { recursive: true });
  }
}
