import { defineRule } from '../../core/finding.ts';
import { STAGE_TEST } from './schema.ts';

function testUntil(until: string): object {
  const expect = [{ that: '.status.phase == "Running"', at: '1h' }];
  return {
    ...STAGE_TEST,
    stages: ['../stages'],
    cases: [{ name: 'it runs', object: 'pod.yaml', until, expect }],
  };
}

export const testForm = defineRule({
  id: 'file/stage-test',
  severity: 'deny',
  needs: 'file',
  summary: 'A StageTest is malformed, or has a part that cannot fail.',
  explanation:
    '`stagedoor test` cannot judge such a case, and exits with 2 at any level of this rule. Only it looks for the files and Stages that a test names.',
  bad: testUntil('10m'),
  good: testUntil('1h'),
});
