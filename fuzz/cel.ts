import fc from 'fast-check';
import { Path } from '../src/core/path.ts';
import { checkCel } from '../src/kinds/stage/cel/index.ts';
import { doesNotCompile } from '../src/kinds/stage/cel/rules.ts';
import { environmentFor } from '../src/kwok/cel-environment.ts';
import { carelessExpressions, podSelectors } from '../test/kinds/stage/cel/programs.ts';
import { contextFor } from '../test/kinds/stage/context.ts';
import type { Language } from './run.ts';

const SYMBOLS = '( ) [ ] { } . , ? : ! - + * / % < <= > >= == != && || in true false null // = `a`';
const LITERALS = String.raw`0 1 9 0x 0X e E e+ u U .5 r R b B " ' """ ''' \ \\ \" \x \x4 \u \ud800 \U0011 \0 \377 \400`;
const WORDS = 'x self has all exists exists_one filter map if namespace __result__ v1. google.protobuf.';

export const cel: Language = {
  texts: fc.oneof(podSelectors, carelessExpressions, carelessExpressions),
  fragments: [
    ...`${SYMBOLS} ${LITERALS} ${WORDS}`.split(' '),
    ...environmentFor('Pod').functions.keys(),
    ...[' ', '\n', '\r', '\t', '\f', '\v', '\0', 'é'],
  ],
  kinds: ['Pod', 'Pod', 'Node', 'other'],
  // Through the Stage's rules, so that the advice and the rules about meaning are run too.
  problems: (text, kind) =>
    [...checkCel({ language: 'cel', use: 'selector', path: Path.root, text }, contextFor(kind))]
      .filter(({ rule }) => rule === doesNotCompile)
      .map(({ span, message }) => ({ offset: span?.start ?? -1, message })),
};
