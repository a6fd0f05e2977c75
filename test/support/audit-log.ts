import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from './tether.ts';

export type AuditLog = ReturnType<typeof auditLog>;

/** `flags` have an API server record the requests that match this rule of an audit policy. */
export function auditLog(rule: object) {
  const folder = temporaryFolder().path;
  const [policy, file] = [path.join(folder, 'policy.json'), path.join(folder, 'audit.log')];
  fs.writeFileSync(policy, JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules: [rule] }));
  const text = () => fs.readFileSync(file, 'utf8');
  return {
    flags: [`--audit-policy-file=${policy}`, `--audit-log-path=${file}`],
    text,
    /** The last line may be only half written. */
    events: () =>
      text()
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}
