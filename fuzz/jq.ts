import fc from 'fast-check';
import { Path } from '../src/core/path.ts';
import { checkJq } from '../src/kinds/stage/jq/index.ts';
import { KEYWORDS, SYMBOLS } from '../src/languages/jq/lexer.ts';
import { contextFor } from '../test/kinds/stage/context.ts';
import { carelessPrograms, validPrograms } from '../test/languages/jq/programs.ts';
import type { Language } from './run.ts';

const HEADERS = [
  'module {};',
  'module {a: 1, "b": [null, true, "c", {if: []}],};',
  'import "m" as m; include "n" {search: "."};',
  'import "m" as $m {};',
];

const SCRAPS = String.raw`a f m::f $a $b $m::a $ENV $__loc__ .a 1 1. .5 1e3 e _ "a" " \( \ \u \u12aB @ @text # $ ' ! & ::`;

const pod = contextFor('Pod');

export const jq: Language = {
  texts: fc.oneof(
    { weight: 10, arbitrary: validPrograms },
    { weight: 10, arbitrary: carelessPrograms },
    { weight: 1, arbitrary: fc.constantFrom(...HEADERS).map((header) => `${header} .`) },
  ),
  fragments: [...KEYWORDS, ...SYMBOLS, ...SCRAPS.split(' '), ' ', '\n', '\r', '\t', '\0', 'é'],
  // Through the Stage's rules, so that those which only warn are run too.
  problems: (text) =>
    [...checkJq({ language: 'jq', use: 'selector', path: Path.root, text }, pod)]
      .filter(({ rule }) => rule.severity === 'deny')
      .map(({ span, message }) => ({ offset: span?.start ?? -1, message })),
};
