// The simulator as a library: no files, and findings as data.
import { expect, it } from 'vitest';
import { Simulation } from '../../src/simulator/simulation.ts';
import { stageOf } from '../../src/simulator/stage.ts';
import { POD, stage, when, writes } from './simulating.ts';

function simulationOf(spec: object) {
  const start = stageOf(stage('start', { ...when('.status.phase', 'Pending'), ...spec }), '0.8');
  return new Simulation([start], {}, { now: 0, kwokVersion: '0.8' });
}

it.each([
  ['podIp: 10.0.0.2', 'podIp', '/status/podIp'],
  ['startTime: at {{ .metadata.name }}', 'at {{ .metadata.name }}', '/status/startTime'],
  ['message: by {{ .spec.hostname }}!', '{{ .spec.hostname }}', '{{ .spec.hostname }}'],
])('gives the finding in %j a span and a subject', (line, culprit, subject) => {
  const template = `phase: Running\n${line}\n`;
  const [{ finding }] = simulationOf(writes(template)).play(POD).findings;
  expect([template.slice(finding.span.start, finding.span.end), finding.subject]).toEqual([culprit, subject]);
});

it('reports a finding with no span once for each subject', () => {
  const simulation = simulationOf({ next: { delete: true } });
  const subjectsWith = (...finalizers: string[]) =>
    simulation
      .play({ ...POD, metadata: { name: 'web', finalizers } })
      .findings.map(({ finding }) => finding.subject);
  expect(subjectsWith('a.io/one')).toEqual(['a.io/one']);
  expect(subjectsWith('a.io/one', 'a.io/two')).toEqual(['a.io/two']);
});
