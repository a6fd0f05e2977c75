import { describe, expect, it } from 'vitest';
import {
  BY_LABEL,
  BY_NAME,
  hook,
  hookNaming,
  hookReporting,
  hookSelecting,
} from '../../src/kinds/execution-hook/example.ts';
import { defaultsOf, findingsOf } from '../support/review.ts';

const selecting = (podSelection: unknown) => hook({ podSelection });
const shortened = (findings: string[]) =>
  findings.map((finding) =>
    finding.replace(/spec\.podSelection\.\w+|status\.hookStatuses|execution-hook\//g, ''),
  );

describe('the selection', () => {
  it.each([
    [{ ...BY_LABEL, podContainerNamesList: [] }, []],
    [{ ...BY_NAME, podContainerSelector: null, type: '' }, []],
    [{ podContainerNamesList: [] }, ['deny spec.podSelection execution-hook/selection']],
    [{ ...BY_NAME, ...BY_LABEL, type: 'Selector' }, ['deny spec.podSelection execution-hook/selection']],
    [{ ...BY_LABEL, type: 'selector' }, ['deny spec.podSelection.type execution-hook/selection-type']],
    [{ ...BY_LABEL, type: 'NamesList' }, ['deny spec.podSelection.type execution-hook/selection-type']],
    [{ podContainerNamesList: 'pg-0' }, ['deny spec.podSelection.podContainerNamesList object/type']],
  ])('judges %j', (selection, expected) => {
    expect(findingsOf(selecting(selection))).toEqual(expected);
  });

  it('reports every fault in a list at its own index', () => {
    const pods = [null, { podName: 'a', containerNames: ['c', 'C', 'c'] }, { podName: 'a' }, {}, {}];
    expect(shortened(findingsOf(hookNaming(...pods)))).toEqual([
      'deny [0] object/type',
      'deny [1].containerNames[1] name',
      'deny [1].containerNames[2] duplicate',
      'deny [2].podName duplicate',
      'deny [3].podName name',
      'deny [4].podName name',
    ]);
  });

  it.each([
    [{ matchExpressions: [{ key: 'a', operator: 'Exists', values: [] }] }, []],
    [{ matchLabels: {}, matchExpressions: [] }, ['warn .podSelector every-pod']],
    [{ matchLabels: { a: 'b c' } }, ['deny .podSelector.matchLabels[a] label-selector']],
    [
      JSON.parse('{"matchLabels": {"__proto__": "a"}}'),
      ['deny .podSelector.matchLabels[__proto__] label-selector'],
    ],
    [
      { matchExpressions: [{ operator: 'Exists' }] },
      ['deny .podSelector.matchExpressions[0].key label-selector'],
    ],
    [
      { matchExpressions: [{ key: 'a', operator: 'Gt' }] },
      ['deny .podSelector.matchExpressions[0].operator label-selector'],
    ],
    [
      { matchExpressions: [{ key: 'a', operator: 'In', values: ['a/b'] }] },
      ['deny .podSelector.matchExpressions[0].values[0] label-selector'],
    ],
  ])('judges the label selector %j', (selector, expected) => {
    expect(shortened(findingsOf(hookSelecting(selector)))).toEqual(expected);
  });
});

describe('the defaults', () => {
  const TYPE = '/spec/podSelection/type';

  it('writes down the type and the empty selector', () => {
    expect(defaultsOf(selecting(BY_NAME))).toEqual({ [TYPE]: 'NamesList' });
    expect(defaultsOf(selecting({ podContainerSelector: {} }))).toEqual({
      [TYPE]: 'Selector',
      '/spec/podSelection/podContainerSelector/podSelector': {},
    });
  });

  it('corrects a type that an update left behind, but not one that the update set', () => {
    const oldObject = selecting({ ...BY_NAME, type: 'NamesList' });
    expect(defaultsOf(selecting({ ...BY_LABEL, type: 'NamesList' }), { oldObject })).toEqual({
      [TYPE]: 'Selector',
    });
    expect(defaultsOf(selecting({ ...BY_NAME, type: 'Selector' }), { oldObject })).toEqual({});
  });
});

describe('the status', () => {
  const entry = { podName: 'pg-0', containerName: 'db' };
  const toStatus = { oldObject: hook(), subResource: 'status' };

  it.each([
    [[entry, { ...entry, containerName: 'wal', timestamp: '2026-03-01T10:00:00.5+01:00' }], []],
    [[entry, entry], ['deny [1] duplicate']],
    [[{ ...entry, podName: 'pg-1' }], ['warn [0].podName status-pod']],
    [[{ podName: 'pg-0' }], ['deny [0].containerName name']],
    [[{ ...entry, error: {} }], ['deny [0].error.errorType error-type']],
    [[{ ...entry, timestamp: 'noon' }], ['deny [0].timestamp object/type']],
  ])('judges %j', (entries, expected) => {
    expect(shortened(findingsOf(hookReporting(...entries), toStatus))).toEqual(expected);
  });

  it('takes an entry for any pod where a selector chose them', () => {
    const status = { hookStatuses: [{ ...entry, podName: 'pg-1' }] };
    expect(findingsOf({ ...selecting(BY_LABEL), status }, toStatus)).toEqual([]);
  });

  it.each([
    ['another action', hook({ actionName: 'thaw' }), hookReporting(entry), ['warn spec changed-after-run']],
    ['another action, before any run', hook({ actionName: 'thaw' }), hookReporting(), []],
    ['a default', selecting({ ...BY_NAME, type: 'NamesList' }), hookReporting(entry), []],
    ['a label', { ...hook(), metadata: { labels: { a: 'b' } } }, hookReporting(entry), []],
  ])('judges an update that brings %s', (_, object, oldObject, expected) => {
    expect(shortened(findingsOf(object, { oldObject }))).toEqual(expected);
  });

  it('lets a controller update an entry that was stored twice', () => {
    const options = { oldObject: hookReporting(entry, entry), subResource: 'status' };
    expect(shortened(findingsOf(hookReporting(entry, { ...entry, succeed: true }), options))).toEqual([
      'warn [1] duplicate',
    ]);
  });

  it('cuts a long error between characters', () => {
    const error = { errorType: 'Error', message: `a${'😀'.repeat(300)}`, reason: 'r'.repeat(1024) };
    expect(defaultsOf(hookReporting({ ...entry, error }), toStatus)).toEqual({
      '/status/hookStatuses/0/error/message': `a${'😀'.repeat(255)}`,
    });
  });
});
