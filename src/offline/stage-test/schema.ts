// The StageTest file. Users keep these in git, so within a version a key may be added but never changed.
import * as z from 'zod';
import { parseDuration, toMilliseconds } from '../../languages/go/time.ts';
import { CHANCE_FIX, parseChance } from './chance.ts';

export const STAGE_TEST = { apiVersion: 'stagedoor.internal/v1alpha1', kind: 'StageTest' } as const;

const MAX_EVENTS = 1000;
const TIME_FIX = 'write a time from the start, with its unit, such as 30s or 1h30m';
const OBJECT_FIX = 'write the name of a file, or an object with its apiVersion and kind';

/** In milliseconds. YAML reads a bare 0 as a number. */
const time = z.union([z.string(), z.literal(0)], TIME_FIX).transform((input, context) => {
  const nanoseconds = parseDuration(String(input)) ?? -1n;
  if (nanoseconds < 0) context.issues.push({ code: 'custom', input, message: TIME_FIX });
  return toMilliseconds(nanoseconds);
});

const chance = z.string(CHANCE_FIX).transform((input, context) => {
  const parsed = parseChance(input);
  if (typeof parsed !== 'string') return parsed;
  context.issues.push({ code: 'custom', input, message: parsed });
  return z.NEVER;
});

function filled(fix: string): z.ZodString {
  return z.string(fix).regex(/\S/, fix);
}

const jq = filled('write a jq program as text, such as \'.status.phase == "Running"\'');

const expectation = z.strictObject({
  that: jq.optional().describe('A jq program that is true of the last state, or of the state at a time.'),
  at: time.optional().describe('The time from the start at which "that" is asked, such as 10m.'),
  ever: jq.optional().describe('A jq program that is true of some state.'),
  plays: filled('write the name of a Stage').optional().describe('The name of a Stage that plays.'),
  end: z
    .enum(['settled', 'deleted', 'terminating', 'failed', 'loop', 'stopped'])
    .optional()
    .describe('How the run ends.'),
  chance: chance
    .optional()
    .describe('The share of runs in which it holds, such as 5% or 90%-100%. The default is all.'),
});

/** The keys of an expectation that hold jq. */
export const JQ_KEYS = ['that', 'ever'] as const;

const event = z.strictObject({
  at: time.describe('The time from the start, such as 10m.'),
  delete: z.literal(true).optional().describe('A user deletes the object.'),
  patch: z.looseObject({}).optional().describe('A merge patch that a user sends.'),
  subresource: z.string().optional().describe('Where the patch is sent, such as status.'),
});

const inlineObject = z.looseObject({
  apiVersion: filled(OBJECT_FIX).describe("The object's group and version."),
  kind: filled(OBJECT_FIX).describe("The object's kind."),
});

const EXPECT_FIX = 'a case with no expectation cannot fail, so list at least one';

export const caseSchema = z.strictObject({
  name: filled('say in a few words what the case shows').describe('What the case shows.'),
  object: z
    .union([filled(OBJECT_FIX), inlineObject], OBJECT_FIX)
    .describe('The object to play on, or the path of its file from this one.'),
  events: z
    .array(event)
    .max(MAX_EVENTS, `keep within the limit of ${MAX_EVENTS} events`)
    .nullish()
    .describe('What someone other than KWOK does to the object.'),
  until: time.optional().describe('The time from the start at which the clock stops, such as 1h.'),
  expect: z.array(expectation, EXPECT_FIX).min(1, EXPECT_FIX).describe('What must hold.'),
});

const STAGES_FIX = 'list the files or folders of the Stages, such as [../stages]';

/** The cases are read one by one, so that a mistake in one does not stop the others. */
export const headSchema = z.strictObject({
  apiVersion: z.literal(STAGE_TEST.apiVersion).describe('The version of this format.'),
  kind: z.literal(STAGE_TEST.kind).describe('Marks the document as a test.'),
  metadata: z.looseObject({}).nullish().describe('For other tools; stagedoor does not read it.'),
  stages: z
    .array(filled(STAGES_FIX), STAGES_FIX)
    .min(1, STAGES_FIX)
    .describe('The files and folders of the Stages, from this file. A later one replaces a Stage by name.'),
  cases: z.array(z.unknown()).min(1, 'list at least one case'),
});

export const stageTestSchema = headSchema.extend({
  cases: z.array(caseSchema).min(1).describe('Each plays the Stages on one object.'),
});

export type Case = z.output<typeof caseSchema>;
export type Expectation = z.output<typeof expectation>;
