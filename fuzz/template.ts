import fc from 'fast-check';
import { Path } from '../src/core/path.ts';
import { checkTemplate } from '../src/kinds/stage/template/index.ts';
import { contextFor } from '../test/kinds/stage/context.ts';
import { carelessTemplates, FRAGMENTS, validTemplates } from '../test/languages/template/templates.ts';
import type { Language } from './run.ts';

const PATCH = { language: 'template', action: 'patch', type: '', root: '', subresource: 'status' } as const;

export const template: Language = {
  texts: fc.oneof(validTemplates, carelessTemplates, carelessTemplates),
  fragments: FRAGMENTS,
  kinds: ['Pod', 'Node', 'other'],
  // Through the Stage's rules, so that those about a template's meaning are run too.
  problems: (text, kind) =>
    [...checkTemplate({ ...PATCH, path: Path.root, text }, contextFor(kind))]
      .filter(({ rule }) => rule.id === 'stage/template')
      .map(({ span, message }) => ({ offset: span?.start ?? -1, message })),
};
