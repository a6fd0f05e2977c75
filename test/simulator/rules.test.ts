import { expect, it } from 'vitest';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { POD, simulated } from './simulating.ts';

const rules = [...catalogue.values()].filter(({ id }) => id.startsWith('simulate/'));

it.each(rules)('$id catches its bad example, and nothing else', async ({ id, severity, bad }) => {
  const { own } = await simulated([bad], [POD]);
  expect(own).toMatchObject([{ rule: id, level: severity === 'deny' ? 'error' : 'warning', line: 1 }]);
});

it.each(rules)('$id has a good example in which every Stage plays, with no finding', async ({ good }) => {
  expect(await simulated([good], [POD])).toMatchObject({ findings: [], unplayed: [], status: 0 });
});
