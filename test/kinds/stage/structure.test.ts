import { describe, expect, it } from 'vitest';
import { stage, stageMatching, stagePatching } from '../../../src/kinds/stage/example.ts';
import { decide, findingsOf } from '../../support/review.ts';

const WIDGETS = { resourceRef: { apiGroup: 'example.com/v1', kind: 'Widget' } };
const judged = (object: object) =>
  findingsOf(object).map((finding) => finding.replace(/spec\.|stage\//g, ''));

describe('resourceRef', () => {
  it.each(['v1', '', 'apps/v1', 'apps/', '/v1', 'a.example.com/v1beta2'])(
    'admits the apiGroup %j',
    (apiGroup) => {
      const kind = apiGroup.startsWith('apps') ? 'Deployment' : 'Service';
      expect(judged(stage({ resourceRef: { apiGroup, kind } }))).toEqual([]);
    },
  );

  it.each(['apps', 'v2', 'core', 'core/v1', 'a/b/v1', 'Apps/v1', 'v1/Pod', ' v1'])(
    'refuses %j',
    (apiGroup) => {
      expect(judged(stage({ resourceRef: { apiGroup, kind: 'Pod' } }))).toEqual([
        'deny resourceRef.apiGroup resource-ref',
      ]);
    },
  );

  it.each([
    ['karpenter.sh', 'karpenter.sh/v1'],
    ['Apps', 'apps/v1'],
    [' v1', 'apps/v1'],
  ])('offers for %j an apiGroup that it would admit', (apiGroup, offered) => {
    const { response } = decide('validate', stage({ resourceRef: { apiGroup, kind: 'Thing' } }));
    expect(response.status?.message).toContain(`such as ${offered} `);
  });

  it.each([
    [undefined, ['deny resourceRef.kind resource-ref']],
    [{ kind: 'nodes' }, ['warn resourceRef.kind generic-controller']],
    [{ apiGroup: '/v1', kind: 'Pod' }, ['warn resourceRef.apiGroup generic-controller']],
    [{ apiGroup: 'example.com/v1', kind: 'pod' }, []],
  ])('judges %j', (resourceRef, expected) => {
    expect(judged(stage({ resourceRef }))).toEqual(expected);
  });
});

describe('the selector', () => {
  const jq = { key: '.status.phase', operator: 'In', values: ['Pending'] };
  const cel = { expression: 'true' };

  it.each([
    [{ jq, ...jq }, []],
    [{ cel, key: '' }, []],
    [{ jq, ...jq, values: ['Running'] }, ['deny  match-expression']],
    [{ cel, ...jq }, ['deny  match-expression']],
    [{}, ['deny  match-expression']],
    [{ jq, values: ['Running'] }, ['warn  stray-operator']],
    [{ key: '.status.phase' }, ['deny .operator operator']],
    [{ jq: { ...jq, operator: 'Exists' } }, ['deny .jq.values operator']],
    [{ jq: { operator: 'Exists' } }, ['deny .jq.key jq']],
    [{ cel: {} }, ['deny .cel.expression cel']],
  ])('judges %j', (expression, expected) => {
    const findings = judged(stageMatching(expression));
    expect(findings.map((finding) => finding.replace('selector.matchExpressions[0]', ''))).toEqual(expected);
  });

  it('lets an annotation have any value', () => {
    const matchAnnotations = { 'Example.com/note': 'any text!', 'a b': '' };
    expect(judged(stage({ selector: { matchAnnotations } }))).toEqual([
      'deny selector.matchAnnotations[a b] match-labels',
    ]);
  });
});

describe('weight and delay', () => {
  const [jq, cel] = [{ expression: '.metadata.name' }, { expression: 'duration("1s")' }];

  it.each([
    [{ weight: 0.5 }, ['deny weight object/type']],
    [{ weightFrom: { jq, expressionFrom: jq.expression } }, []],
    [{ weightFrom: { jq, expressionFrom: '.spec' } }, ['deny weightFrom value-from']],
    [{ weightFrom: { expressionFrom: '' } }, ['warn weightFrom value-from-empty']],
    [
      { delay: { durationFrom: { cel, expressionFrom: '.metadata.name' } } },
      ['deny delay.durationFrom value-from'],
    ],
    [{ delay: { jitterDurationFrom: { cel, jq } } }, []],
    [{ delay: { jitterDurationFrom: {} } }, ['warn delay.jitterDurationFrom value-from-empty']],
    [{ delay: { jitterDurationMilliseconds: -1 } }, ['deny delay.jitterDurationMilliseconds negative']],
    [
      { delay: { durationMilliseconds: 5, jitterDurationMilliseconds: 0 } },
      ['warn delay.jitterDurationMilliseconds jitter-below-duration'],
    ],
  ])('judges %j', (spec, expected) => {
    expect(judged(stage(spec))).toEqual(expected);
  });
});

describe('actions', () => {
  const operations = '- {op: remove, path: /0}';

  it.each([
    [{ root: 'status/conditions', type: 'json', template: operations }, {}, []],
    [
      { root: 'status/conditions', type: 'json', template: operations, subresource: '' },
      {},
      ['deny .subresource status-subresource'],
    ],
    [{ root: 'status.conditions' }, WIDGETS, ['deny .root patch-root']],
    [{ subresource: '' }, WIDGETS, []],
    [{ type: 'json', root: '/status', template: '[]' }, {}, ['warn .root patch-root']],
    [{ template: ' \n' }, {}, ['deny .template no-template']],
    [
      { type: 'strategic', template: 'attached: true' },
      { resourceRef: { apiGroup: 'storage.k8s.io/v1', kind: 'VolumeAttachment' } },
      [],
    ],
    [
      { type: 'strategic' },
      { resourceRef: { apiGroup: 'gateway.networking.k8s.io/v1', kind: 'Gateway' } },
      ['warn .type strategic'],
    ],
    [{ impersonation: {} }, {}, ['deny .impersonation.username username']],
    [
      { impersonation: { username: 'system:serviceaccount:a:' } },
      {},
      ['deny .impersonation.username username'],
    ],
    [{ impersonation: { username: 'system:node:a' } }, {}, []],
  ])('judges the patch %j for %j', (patch, spec, expected) => {
    expect(
      judged(stagePatching(patch, spec)).map((finding) => finding.replace('steps[0].patch', '')),
    ).toEqual(expected);
  });

  it.each([
    [
      { steps: [{ apply: { type: 'json' } }] },
      ['deny steps[0].apply.type patch-type', 'deny steps[0].apply.template no-template'],
    ],
    [
      { next: { statusTemplate: 'phase: Running', statusSubresource: '' } },
      ['deny next.statusSubresource status-subresource'],
    ],
    [{ next: { delete: true, statusPatchAs: {} } }, ['deny next.statusPatchAs.username username']],
    [{ next: { finalizers: { add: [{ value: 'orphan' }], remove: [{ value: 'a b' }] } } }, []],
    [{ next: { finalizers: { add: [{ value: 'bare' }] } }, ...WIDGETS }, []],
    [
      { next: { finalizers: { add: [{ value: 'a b' }] } }, ...WIDGETS },
      ['deny next.finalizers.add[0].value finalizer'],
    ],
    [{ next: { event: { type: 'Normal', reason: '{{ .a }}' } } }, ['warn next.event.reason event-template']],
    [{ steps: [{ delete: false, finalizers: {} }] }, ['warn spec no-action']],
    [{ isStatusSubresource: false }, ['deny isStatusSubresource draft-field']],
  ])('judges %j', (spec, expected) => {
    expect(judged(stage(spec))).toEqual(expected);
  });
});

describe('what KWOK passes over', () => {
  const patch = { subresource: 'status', root: 'status', template: 'phase: Running' };
  const broken = 'phase: {{ nothing }}';
  const finalizers = { empty: true };

  it.each([
    [
      {
        next: { statusTemplate: patch.template, delete: true },
        steps: [{ patch: { ...patch, type: 'merge' } }, { delete: true }],
      },
      [],
    ],
    [{ next: { patches: [patch] }, steps: [{ patch: { ...patch, type: 'strategic' } }] }, []],
    [
      { next: { patches: [patch] }, steps: [{ patch: { ...patch, type: 'merge' } }] },
      ['warn next superseded'],
    ],
    [{ next: { statusTemplate: patch.template, patches: [patch] } }, []],
    [{ next: { delete: true }, steps: [] }, []],
    [
      { next: { statusTemplate: broken }, steps: [{ patch }] },
      ['warn next superseded', 'warn next.statusTemplate template'],
    ],
    [
      { next: { statusTemplate: broken, patches: [patch] } },
      ['warn next.statusTemplate superseded', 'warn next.statusTemplate template'],
    ],
    [{ steps: [{ finalizers, delete: true }, { event: { type: 'Normal' } }] }, []],
    [{ steps: [{ delete: true }, { finalizers }] }, ['warn steps[1].finalizers after-delete']],
    [
      { steps: [{ delete: true, patch: { ...patch, template: broken } }] },
      ['warn steps[0].patch after-delete', 'warn steps[0].patch.template template'],
    ],
    [
      { delay: { jitterDurationFrom: { cel: { expression: '1 +' } } } },
      ['warn delay.jitterDurationFrom jitter-cel', 'warn delay.jitterDurationFrom.cel.expression cel'],
    ],
  ])('only warns of %j', (spec, expected) => {
    expect(judged(stage(spec))).toEqual(expected);
  });
});

it('compiles the code in every place that holds some', () => {
  const [jq, cel, template] = [{ expression: '.[' }, { expression: '(' }, '{{ end }}'];
  const spec = {
    weightFrom: { cel },
    delay: { durationFrom: { expressionFrom: '.[' }, jitterDurationFrom: { jq, cel } },
    steps: [{ patch: { template } }, { apply: { template } }],
  };
  expect(judged(stage(spec))).toEqual([
    'deny weightFrom.cel.expression cel',
    'deny delay.durationFrom.expressionFrom jq',
    'deny delay.jitterDurationFrom.cel.expression cel',
    'deny delay.jitterDurationFrom.jq.expression jq',
    'deny steps[0].patch.template template',
    'deny steps[1].apply.template template',
  ]);
  expect(judged(stage({ next: { patches: [{ template }] } }))).toEqual([
    'deny next.patches[0].template template',
  ]);
});
