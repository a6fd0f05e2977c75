import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { EVENT_TYPES, type StageEvent } from '../../kwok/stage.ts';
import { wrongChoice } from '../common/choices.ts';
import { stage } from './example.ts';

const STARTED = { type: 'Normal', reason: 'Started', message: 'Started the pod' };

const unknownType = defineRule({
  id: 'stage/event-type',
  severity: 'warn',
  fixable: true,
  summary: "An event's type is not `Normal` or `Warning`.",
  explanation: "Kubernetes' event recorder drops any other.",
  bad: stage({ steps: [{ event: { ...STARTED, type: 'Info' } }] }),
  good: stage({ steps: [{ event: STARTED }] }),
});

const templatedEvent = defineRule({
  id: 'stage/event-template',
  severity: 'warn',
  summary: 'An event has `{{` in it.',
  explanation: 'Events are not templates, so the braces are recorded as they stand.',
  bad: stage({ steps: [{ event: { ...STARTED, message: 'Started {{ .metadata.name }}' } }] }),
  good: stage({ steps: [{ event: STARTED }] }),
});

export function* checkEvent(event: StageEvent, path: Path): Iterable<Finding> {
  const { type = '' } = event;
  if (!EVENT_TYPES.includes(type))
    yield wrongChoice(unknownType, path.child('type'), type, EVENT_TYPES, ', or the event is dropped');
  for (const field of ['reason', 'message'] as const) {
    if (!event[field]?.includes('{{')) continue;
    yield templatedEvent.at(
      path.child(field),
      'events are not templates, so "{{" is recorded as it stands; write plain text',
    );
  }
}
