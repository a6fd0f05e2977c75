// `npm run bench [PART...]`. docs/performance.md explains each part.
import os from 'node:os';
import { messageOf } from '../src/core/wording.ts';
import { cluster, comparison } from './cluster.ts';
import { costly } from './costly.ts';
import { fairness } from './fairness.ts';
import { files } from './files.ts';
import { simulate } from './simulate.ts';
import { size } from './size.ts';
import { soak } from './soak.ts';
import { startUp } from './start-up.ts';
import { test } from './test.ts';
import { throughput } from './throughput.ts';

const PARTS = new Map([
  ['throughput', throughput],
  ['start-up', startUp],
  ['size', size],
  ['costly', costly],
  ['fairness', fairness],
  ['files', files],
  ['simulate', simulate],
  ['test', test],
  ['cluster', cluster],
  ['comparison', comparison],
  ['soak', soak],
]);

/** The soak takes longer than all the others together. */
const BY_DEFAULT = [...PARTS.keys()].filter((name) => name !== 'soak');

try {
  const wanted = process.argv.length > 2 ? process.argv.slice(2) : BY_DEFAULT;
  console.log(`Node ${process.version} on ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
  for (const name of wanted) {
    const part = PARTS.get(name);
    if (!part) throw new Error(`there is no part "${name}"; choose from ${[...PARTS.keys()].join(', ')}`);
    console.log(`\n${name}`);
    await part();
  }
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exit(2);
}
