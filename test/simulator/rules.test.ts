import { expect, it } from 'vitest';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { POD, simulated } from './simulating.ts';

const rules = [...catalogue.values()].filter(
  ({ id }) => id.startsWith('simulate/') && id !== 'simulate/not-compared',
);

const objectsFor = (needs) => (needs === 'other-stages' ? undefined : [POD]);

it.each(rules)('$id catches its bad example, and nothing else', async ({ id, severity, bad, needs }) => {
  const { own } = await simulated([bad], objectsFor(needs));
  expect(own).toMatchObject([{ rule: id, level: severity === 'deny' ? 'error' : 'warning', line: 1 }]);
});

it.each(rules)(
  '$id has a good example in which every Stage plays, with no finding',
  async ({ good, needs }) => {
    expect(await simulated([good], objectsFor(needs))).toMatchObject({
      findings: [],
      unplayed: [],
      status: 0,
    });
  },
);
