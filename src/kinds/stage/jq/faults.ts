import type { Finding } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { JqCode } from '../../../kwok/code.ts';
import type { Problem } from '../../../languages/problem.ts';
import { stageMatching } from '../example.ts';
import { keyAsPath } from './key-as-path.ts';

const doesNotCompile = defineRule({
  id: 'stage/jq',
  severity: 'deny',
  summary: 'A jq program does not compile.',
  explanation:
    'KWOK compiles a Stage at its first event, with gojq 0.12.19. A Stage that fails there stays half built: it ' +
    'matches without its remaining terms, and KWOK panics when a second Stage matches too.',
  bad: stageMatching({ key: '.metadata.labels.app-name', operator: 'Exists' }),
  good: stageMatching({ key: '.metadata.labels["app-name"]', operator: 'Exists' }),
});

export function* reportFaults(code: JqCode, problems: readonly Problem[]): Iterable<Finding> {
  let explainedUpTo = 0;
  for (const { offset, message } of problems) {
    // A key such as example.com/part-of reads as several unknown functions, but is one mistake.
    if (offset < explainedUpTo) continue;
    const key = keyAsPath(code.text, offset);
    explainedUpTo = key?.end ?? 0;
    yield doesNotCompile.within(code, { offset, message: key?.message ?? message });
  }
}
