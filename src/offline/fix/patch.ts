// `check --diff`: the fixes as a patch for `git apply` or `patch -p1`.
import path from 'node:path';
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { decodeWithMark } from '../../core/decode.ts';
import type { Destination } from './fix.ts';

/** The time to find the shortest patch grows with the square of the lines that differ. */
const MAX_CHANGED_LINES = 2000;

export function asPatch(write: (patch: string) => Promise<void>): Destination {
  return {
    verb: 'would fix',
    deliver(before, after, { realPath }) {
      const name = realPath === undefined ? 'stdin' : path.relative('.', realPath).replaceAll(path.sep, '/');
      const hunks = hunksOf(decodeWithMark(before.bytes), decodeWithMark(after.bytes));
      const names = { oldFileName: `a/${name}`, newFileName: `b/${name}` };
      return write(
        formatPatch({ ...names, oldHeader: undefined, newHeader: undefined, hunks }, FILE_HEADERS_ONLY),
      );
    },
  };
}

function hunksOf(before: string, after: string): StructuredPatchHunk[] {
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES };
  return structuredPatch('', '', before, after, '', '', options)?.hunks ?? [wholeFile(before, after)];
}

function wholeFile(before: string, after: string): StructuredPatchHunk {
  const [removed] = structuredPatch('', '', before, '').hunks;
  const [added] = structuredPatch('', '', '', after).hunks;
  const lines = [removed, added].flatMap((hunk) => hunk?.lines ?? []);
  return {
    oldStart: 1,
    oldLines: removed?.oldLines ?? 0,
    newStart: 1,
    newLines: added?.newLines ?? 0,
    lines,
  };
}
