import { expect, it } from 'vitest';
import { fileOf, stage, writes } from '../simulator/simulating.ts';
import { stagedoor } from '../support/stagedoor.ts';

it.each(['9007199254740993', '-9223372036854775807'])(
  'keeps the digits of %s through simulate',
  async (id) => {
    const copy = stage('copy', {
      resourceRef: { apiGroup: 'example.com/v1', kind: 'Widget' },
      selector: {
        matchExpressions: [{ cel: { expression: `self.spec.id == ${id} && self.spec.id % 2 != 0` } }],
      },
      ...writes('copied: {{ .spec.id }}'),
    });
    const object = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {id: ${id}}}`;
    const { stdout } = await stagedoor([
      'simulate',
      fileOf([copy]),
      '--object',
      fileOf(object),
      '-o',
      'json',
    ]);
    expect(stdout).toContain(`"spec":{"id":${id}}`);
    expect(stdout).toContain(`"status":{"copied":${id}}`);
  },
);
