import { ANYWHERE, itemsOf, listOf, type Place } from './place.ts';

/** Follows the call's argument at `position`, run on `input`, and gives the place of its values. */
type Argument = (position: number, input: Place) => Place;

/** What a builtin runs its arguments on, and where its own values come from. */
type Flow = (input: Place, argument: Argument) => Place;

const same = (input: Place): Place => input;
const computed = (): Place => ANYWHERE;

/** A function with one argument that it runs on `subject`, and a result that does not come from it. */
function judging(subject: (input: Place) => Place, result: (input: Place) => Place): Flow {
  return (input, argument) => {
    argument(0, subject(input));
    return result(input);
  };
}

const FLOWS: Record<string, Flow> = {
  'values/0 sort/0 reverse/0 unique/0': same,
  'first/0 last/0 min/0 max/0': itemsOf,
  'select/1': judging(same, same),
  'sort_by/1 unique_by/1': judging(itemsOf, same),
  'min_by/1 max_by/1': judging(itemsOf, itemsOf),
  'group_by/1': judging(itemsOf, listOf),
  'any/1 all/1': judging(itemsOf, computed),
  'IN/1 contains/1 endswith/1 has/1 inside/1 isempty/1 startswith/1 test/1': judging(same, computed),
  'map/1': (input, argument) => listOf(argument(0, itemsOf(input))),
  'first/1 last/1': (input, argument) => argument(0, input),
  'limit/2 nth/2 skip/2': (input, argument) => argument(1, input),
  'any/2 all/2': (input, argument) => {
    argument(1, argument(0, input));
    return ANYWHERE;
  },
};

/** By `name/arity`. Paths are not followed into or out of any other function. */
export const FLOW_OF: ReadonlyMap<string, Flow> = new Map(
  Object.entries(FLOWS).flatMap(([names, flow]) => names.split(' ').map((name) => [name, flow])),
);
