import { expect, it } from 'vitest';
import { simulated } from '../simulator/simulating.ts';
import { rowsOf } from './rows.ts';

/** Without Go's zero values, and with each string as `leaf` makes it. */
function trimmed(value, leaf = (text: string): unknown => text) {
  if (typeof value !== 'object' || value === null)
    return typeof value === 'string' && value ? leaf(value) : value || undefined;
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => trimmed(item, leaf)) : undefined;
  const entries = Object.entries(value).map(([key, member]) => [key, trimmed(member, leaf)]);
  return entries.some(([, member]) => member !== undefined) ? Object.fromEntries(entries) : undefined;
}

function withPlaceholders(text: string) {
  const pattern = text
    .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
    .replace(/<(time|ip|version)>/g, '\\d[-+:.\\w]+');
  return expect.stringMatching(`^${pattern}$`);
}

it.each(rowsOf('lifecycles'))('$name', async ({ stages, crd, object, expect: recorded, ...row }) => {
  const options = { now: Date.parse(object.metadata.creationTimestamp), deleteWhenSettled: row.delete };
  const { runs } = await simulated([crd, ...stages], [object], options);
  expect(runs).toMatchObject([{ end: recorded.end }]);
  const [{ plays, end, final }] = runs;
  const names = plays.map(({ stage }) => stage).filter((name, index, all) => name !== all[index - 1]);
  expect(end === 'loop' ? names.slice(0, recorded.played.length) : names).toEqual(recorded.played);
  if (!recorded.final) return;
  const {
    metadata: { labels, annotations, finalizers },
    spec,
    status,
  } = final;
  expect(trimmed({ labels, annotations, finalizers, spec, status })).toEqual(
    trimmed(recorded.final, withPlaceholders),
  );
});
