// Prints a CycloneDX SBOM of what dist/ holds. `npm sbom --omit=dev` would leave out each library that a build
// tool uses too.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

process.chdir(path.join(import.meta.dirname, '..'));

const flags = ['--sbom-format=cyclonedx', '--sbom-type=application', '--package-lock-only', '--include=dev'];
const sbom = JSON.parse(execFileSync('npm', ['sbom', ...flags], { maxBuffer: 2 ** 26 }));

// npm names the project after its folder.
sbom.metadata.component.name = 'stagedoor';
const components = sbom.components
  .filter(({ name, version }) => fs.existsSync(`dist/libraries/${name}@${version}`))
  // The download addresses are those of whichever registry npm is set to.
  .map((component) => ({ ...component, externalReferences: undefined }));
const dependencies = [
  { ref: sbom.metadata.component['bom-ref'], dependsOn: components.map((one) => one['bom-ref']) },
];

console.log(JSON.stringify({ ...sbom, components, dependencies }, null, 2));
