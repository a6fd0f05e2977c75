// Applies the fixes of a Stage's code to the object itself, with no file.
import { applyReplacements } from '../../../src/core/fix.ts';
import { decide } from '../../support/review.ts';

export function findingsIn(stage) {
  const { refusals, warnings } = decide('validate', stage).verdict!;
  return [...refusals.kept, ...warnings.kept];
}

/** The Stage after each fix in turn, and how many there were. */
export function withFixes(original) {
  const stage = structuredClone(original);
  for (let count = 0; count < 10; count++) {
    const finding = findingsIn(stage).find(({ fix }) => fix.length > 0);
    if (!finding) return { stage, count };
    // From the last edit back, so that the spans of the others stay true.
    for (const edit of finding.fix.toReversed()) {
      const path = edit.field ?? finding.path;
      path.parent.valueIn(stage)[path.segment] =
        edit.type === 'set' ? edit.value : applyReplacements(path.valueIn(stage), [edit]);
    }
  }
  throw new Error('the fixes do not come to an end');
}
