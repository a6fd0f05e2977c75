// `check --fix`: the fixed file takes the place of the old one.
import fs from 'node:fs';
import { replaceFile } from '../replace-file.ts';
import type { Destination } from './fix.ts';

export const NO_FILE = 'only a file can be rewritten; use --diff to print the fixes as a patch';

export const inPlace: Destination = {
  verb: 'fixed',
  deliver(before, after, { realPath }) {
    if (realPath === undefined) throw new Error(NO_FILE);
    // A rename asks only for the folder's permission.
    fs.accessSync(realPath, fs.constants.W_OK);
    const { mode, uid, gid } = fs.statSync(realPath);
    replaceFile(realPath, after.bytes, mode, (draft) => {
      const owner = fs.statSync(draft);
      if (owner.uid !== uid || owner.gid !== gid) fs.chownSync(draft, uid, gid);
      fs.chmodSync(draft, mode);
      if (!fs.readFileSync(realPath).equals(before.bytes))
        throw new Error('it changed while it was being checked; run the command again');
    });
  },
};
