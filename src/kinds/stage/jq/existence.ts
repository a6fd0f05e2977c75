import type { Finding } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { JqCode } from '../../../kwok/code.ts';
import type { Query } from '../../../languages/jq/tree.ts';
import { stageMatching } from '../example.ts';

const conditionExists = defineRule({
  id: 'stage/jq-condition-exists',
  severity: 'warn',
  summary: 'A true-or-false test stands under `Exists` or `DoesNotExist`.',
  explanation:
    'These operators ask only whether there is a value, and `false` is one, so the test decides nothing.',
  bad: stageMatching({ key: '.status.phase == "Running"', operator: 'Exists' }),
  good: stageMatching({ key: '.status.phase == "Running"', operator: 'In', values: ['true'] }),
});

/** The builtins that answer true or false. */
const TESTS = new Set('IN all any contains endswith has in inside isempty not startswith test'.split(' '));

export function checkExistence(code: JqCode, query: Query): Finding[] {
  const { operator } = code;
  if (operator !== 'Exists' && operator !== 'DoesNotExist') return [];
  const test = finalTest(query);
  if (!test) return [];
  const fix = `use ${operator === 'Exists' ? 'In' : 'NotIn'} with the value "true", or wrap it in select(...)`;
  const message = `this gives true or false, and ${operator} counts false as a value too; ${fix}`;
  return [conditionExists.within(code, { offset: test.start, message })];
}

/** The part that gives the query's result, if that is always true or false. */
function finalTest(query: Query): Query | undefined {
  switch (query.type) {
    case 'group':
    case 'binding':
      return finalTest(query.body);
    case 'definitions':
      return query.definitions.some(({ name }) => TESTS.has(name)) ? undefined : finalTest(query.body);
    case 'call':
      return TESTS.has(query.name) ? query : undefined;
    case 'operation': {
      if (['comparison', 'and', 'or'].includes(query.family)) return query;
      const last = query.operands.at(-1);
      return query.family === 'pipe' && last ? finalTest(last) : undefined;
    }
    default:
      return undefined;
  }
}
