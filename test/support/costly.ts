// Objects that cost the most to judge, each of a size that the API server would pass on.
import { hook, hookSelecting } from '../../src/kinds/execution-hook/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';

const times = <Item>(length: number, item: (index: number) => Item) =>
  Array.from({ length }, (_, index) => item(index));

/** A valid hook. At 130,000 pods it is 3 MiB. */
export const hookOfPods = (count: number, ...more: object[]) =>
  hook({
    podSelection: {
      podContainerNamesList: [...times(count, (index) => ({ podName: `pod-${index + 100_000}` })), ...more],
    },
  });

export const COSTLY = {
  'CEL whose type doubles 30 times': () => {
    const expression = `"${'a'.repeat(99_000)}" == [1]${'.map(x,{x:x})'.repeat(30)}`;
    return stage({ selector: { matchExpressions: [{ cel: { expression } }] } });
  },
  '1.4 MB of unknown functions': () => {
    const names = (from: number) => times(20, (index) => String.fromCharCode(97 + ((from + index) % 26)));
    return stage({
      next: { patches: times(23_728, (index) => ({ template: `{{${names(index).join(' ')}}}` })) },
    });
  },
  '640,000 empty matchExpressions': () => hookSelecting({ matchExpressions: Array(640_000).fill({}) }),
  'a valid hook of 75,000 pods': () => hookOfPods(75_000),
  'a template of 600,000 actions': () => stage({ next: { statusTemplate: '{{.}}'.repeat(600_000) } }),
};
