import { counted, series } from '../../core/wording.ts';
import { WEBHOOK } from '../inventory.ts';
import { type InstallContext, titleOf } from '../live/objects.ts';
import { howToResume } from '../live/pause.ts';
import type { Report } from './examine.ts';
import type { Probe } from './probe.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** A table of what was found, then the verdict. */
export function formatReport(report: Report, context: InstallContext): string {
  const { backend, probes, notAfter, operator, causes, warnings } = report;
  const rows: [string, string][] = [['Webhook', backend.description]];
  if (backend.pods) {
    const { image, hasPolicy, warnOnly } = backend.pods;
    rows.push(['Image', image]);
    rows.push(['Policy', hasPolicy ? `from ${titleOf(WEBHOOK.policy)}` : 'the built-in one']);
    rows.push(['Mode', warnOnly ? '--warn-only: nothing is refused' : 'enforcing']);
  }
  if (notAfter) rows.push(['Certificate', expiry(notAfter)]);
  if (operator) rows.push(['Operator', operator === 'paused' ? `paused; ${howToResume(context)}` : operator]);
  for (const probe of probes) rows.push([probe.kind.kind, outcome(probe)]);
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  const lines = [
    ...rows.map(([label, text]) => label.padEnd(width) + text),
    '',
    verdict(report),
    ...causes.map((cause) => `* ${cause}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return `${lines.join('\n')}\n`;
}

function verdict({ causes, probes }: Report): string {
  if (causes.length === 0) return 'Admission reaches stagedoor.';
  const outcomes = probes.map(({ outcome }) => outcome);
  const answers =
    !outcomes.includes('missed') && outcomes.some((one) => one === 'reached' || one === 'failed');
  return answers ? 'stagedoor answers, but cannot judge every write:' : 'Admission does not reach stagedoor:';
}

function expiry(notAfter: Date): string {
  const left = notAfter.getTime() - Date.now();
  const time = notAfter.toISOString().replace(/\.\d+/, '');
  if (left <= 0) return `expired ${time}`;
  return `expires ${time}, in ${left < DAY_MS ? 'under a day' : counted(Math.floor(left / DAY_MS), 'day')}`;
}

function outcome(probe: Probe): string {
  const silentPaths = probe.silent.map((phase) => `/${phase}`);
  switch (probe.outcome) {
    case 'reached':
      return `reaches stagedoor, and fails ${probe.failsOpen ? 'open' : 'closed'}`;
    case 'failed':
      return 'reaches stagedoor, and cannot be judged; writes are blocked';
    case 'missed':
      return `does not reach ${series(silentPaths, 'or')}; writes ${probe.refusal === undefined ? 'pass unchecked' : 'are blocked'}`;
    case 'unserved':
      return 'not tried: its CRD is not installed';
    case 'forbidden':
      return 'not tried: you may not create one';
  }
}
