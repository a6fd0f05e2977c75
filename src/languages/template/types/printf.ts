// `printf` never fails: it prints its complaint, such as `%!d(json.Number=3)`, among the text.
import { counted } from '../../../core/wording.ts';
import { applied, type Argument, type Call, textOf } from './call.ts';
import { concat, hole, print, type Printed, quoted, stringOf } from './printed.ts';
import { constantOf, describeType, isCollection, STRING, type Type } from './type.ts';

/** Splitting at this leaves the directives at the odd indexes. */
const DIRECTIVE = /(%[-+# 0]*\d*(?:\.\d*)?[^])/;

/** For the common verbs: the types that each refuses, and the function that converts them. */
const VERBS: Partial<Record<string, readonly [readonly Type['type'][], string]>> = {
  d: [['string', 'json.Number', 'float64', 'bool'], 'int'],
  f: [['string', 'json.Number', 'int', 'int64', 'bool'], 'float64'],
  s: [['int', 'int64', 'float64', 'bool'], 'toString'],
};

export function typeOfPrintf(call: Call, format: Type): Type | undefined {
  const parts = constantOf(format)?.split(DIRECTIVE);
  const directives = parts?.filter((part, index) => index % 2 === 1 && !part.endsWith('%')) ?? [];
  // `[2]` and `*` choose their own arguments.
  if (!parts || directives.some((one) => /[[*]$/.test(one))) return undefined;
  const args = call.args.slice(1);
  if (directives.length !== args.length) {
    const counts = `${counted(directives.length, 'verb')} and ${counted(args.length, 'value')}`;
    const message = `printf has ${counts}, so it prints a complaint that starts with %!; give each verb one value`;
    call.scope.report('misread-argument', { span: call, message });
    return STRING;
  }
  const printed = parts.map((part, index) => {
    if (index % 2 === 0) return part;
    const arg = part.endsWith('%') ? undefined : args.shift();
    return arg ? printVerb(call, part, arg) : '%';
  });
  return stringOf(concat(printed));
}

function printVerb(call: Call, directive: string, arg: Argument): Printed {
  const verb = directive.slice(-1);
  const [refused, convert = ''] = VERBS[verb] ?? [];
  if (refused?.includes(arg.type.type)) {
    const message = `%${verb} does not take ${describeType(arg.type)}, so printf prints %!${verb}(...); write ${applied(call, convert, arg)}`;
    call.scope.report('misread-argument', { span: arg, subject: [verb, textOf(call, arg)], message });
    return hole(STRING);
  }
  if (directive === '%q' && arg.type.type === 'string') return quoted(print(arg.type));
  if (!isCollection(arg.type) && /^%[sdv]$/.test(directive)) return print(arg.type);
  // Padding may well be indentation.
  return hole({ type: 'string', opaque: verb === 's' });
}
