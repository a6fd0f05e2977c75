import { defineRule } from '../../../core/finding.ts';
import { type Schema, schemaAt } from '../../../kubernetes/schema/schema.ts';
import type { YamlList } from '../../../languages/yaml/tree.ts';
import { stagePatching } from '../example.ts';
import { knownText } from './entries.ts';
import type { OutputCheck } from './output-check.ts';

const GATE = 'conditions:\n- {type: example.com/registered, status: "True"}';

const replacesConditions = defineRule({
  id: 'stage/merge-replaces-conditions',
  severity: 'warn',
  summary: "A `merge` patch writes only some of a Pod's or a Node's conditions.",
  explanation:
    'A merge patch replaces a list whole, so the other conditions are lost, and Stages that wait for them stop or ' +
    'play again. A strategic patch merges conditions by their type.',
  bad: stagePatching({ type: 'merge', template: GATE }),
  good: stagePatching({ type: 'strategic', template: GATE }),
});

/** With this many of the kubelet's own conditions, a list is taken to be whole. */
const WHOLE_SET = 3;

/** For the `status.conditions` of a merge patch. `item` is the schema of a condition. */
export function checkMergedConditions(list: YamlList, item: Schema, check: OutputCheck): void {
  const { code, context } = check;
  const { typed } = context.target;
  // A template that reads the conditions copies those that it wants to keep.
  if (!typed || code.action !== 'patch' || !check.isComplete || /\.conditions\b/.test(code.text)) return;
  const types = list.items.map((one) => knownText(one, 'type'));
  if (types.length === 0 || types.includes(undefined)) return;
  const schema = schemaAt(item, 'type');
  const known = schema?.type === 'string' ? (schema.wellKnown ?? []) : [];
  if (known.filter((type) => types.includes(type)).length >= WHOLE_SET) return;
  // The Stage that first makes an object ready has nothing to lose.
  const makesReady = list.items.some(
    (one) => knownText(one, 'type') === 'Ready' && knownText(one, 'status') === 'True',
  );
  if (makesReady && !context.selection.isByState) return;
  const message = `a merge patch replaces the whole list, so the ${typed} loses its other conditions; set type: strategic`;
  check.report(replacesConditions, { span: list, subject: 'conditions', message });
}
