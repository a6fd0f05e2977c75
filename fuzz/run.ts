import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { messageOf } from '../src/core/wording.ts';
import { cel } from './cel.ts';
import { jq } from './jq.ts';
import { template } from './template.ts';

/** What a language gives the fuzzer. */
export interface Language {
  /** Texts to try as they are, and to mutate. They need not all compile. */
  readonly texts: fc.Arbitrary<string>;
  /** Tokens and scraps of the language, which mutations put in. */
  readonly fragments: readonly string[];
  /** The kinds of object to compile for, where that matters: `Pod`, `Node` or `other`. */
  readonly kinds?: readonly string[];
  /** Why the text does not compile; empty when it does. */
  problems(text: string, kind: string): readonly { offset: number; message: string }[];
}

const LANGUAGES: Record<string, Language> = {
  cel,
  jq,
  template,
};

/** Inputs go to the oracle this many at a time, so that waiting for it costs little. */
const BATCH = 500;
/** Only the shortest failures are printed, as they are the easiest to read. */
const SHOWN = 20;

interface Input {
  readonly text: string;
  readonly kind: string;
}

interface Failure extends Input {
  readonly reason: string;
}

interface Oracle {
  /** The oracle's error for each input; empty where it compiles. */
  ask(inputs: readonly Input[]): Promise<string[]>;
  close(): void;
}

function inputsOf({ texts, fragments, kinds = ['other'] }: Language): fc.Arbitrary<Input> {
  const fragment = fc.constantFrom(...fragments);
  const scrap = fc.oneof(
    { weight: 6, arbitrary: fragment },
    { weight: 3, arbitrary: fc.constant('') },
    { weight: 1, arbitrary: fc.string({ unit: 'binary-ascii', maxLength: 2 }) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 1 }) },
    { weight: 1, arbitrary: texts },
  );
  const edit = fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 1, 2, 5), scrap);
  const mutated = fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 2 })).map(([text, edits]) => {
    const characters = [...text];
    for (const [at, removed, added] of edits) characters.splice(at % (characters.length + 1), removed, added);
    return characters.join('');
  });
  const soup = fc
    .tuple(fc.array(fragment, { maxLength: 8 }), fc.constantFrom('', ' '))
    .map(([parts, gap]) => parts.join(gap));
  return fc.noBias(
    fc.record({ text: fc.oneof(texts, mutated, mutated, soup), kind: fc.constantFrom(...kinds) }),
  );
}

function startOracle(command: string): Oracle {
  const child = spawn(command, { shell: true, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  // An oracle that dies is reported below, by the input that it did not answer.
  child.stdin.on('error', () => undefined);
  return {
    async ask(inputs) {
      child.stdin.write(inputs.map((input) => `${JSON.stringify(input)}\n`).join(''));
      const errors: string[] = [];
      for (const input of inputs) {
        const line = await lines.next();
        if (line.done) throw new Error(`the oracle ended without answering ${JSON.stringify(input)}`);
        errors.push(JSON.parse(line.value).error ?? '');
      }
      return errors;
    },
    close: () => child.stdin.end(),
  };
}

/** Whether we compile the input, and what is wrong with our answer, if anything. */
function judge(
  language: Language,
  { text, kind }: Input,
  oracleError?: string,
): { compiles: boolean; reason?: string } {
  try {
    const problems = language.problems(text, kind);
    const compiles = problems.length === 0;
    const astray = problems.find(
      ({ offset }) => !Number.isInteger(offset) || offset < 0 || offset > text.length,
    );
    if (astray) return { compiles, reason: `offset ${astray.offset} is outside the text` };
    if (oracleError === undefined || compiles === (oracleError === '')) return { compiles };
    return {
      compiles,
      reason: compiles
        ? `only the oracle refuses: ${oracleError}`
        : `only stagedoor refuses: ${problems[0]?.message}`,
    };
  } catch (error) {
    return { compiles: false, reason: `threw: ${messageOf(error)}` };
  }
}

/** Runs for `seconds`, prints what it found, and says whether all was well. */
async function fuzz(
  name: string,
  language: Language,
  seconds: number,
  seed: number,
  oracle?: Oracle,
): Promise<boolean> {
  const arbitrary = inputsOf(language);
  const deadline = Date.now() + seconds * 1000;
  let shortest: Failure[] = [];
  let [tried, compiled, failed] = [0, 0, 0];
  for (let batch = 0; batch === 0 || Date.now() < deadline; batch++) {
    const inputs = fc.sample(arbitrary, { seed: Math.imul(seed, 1_000_003) + batch, numRuns: BATCH });
    const errors = await oracle?.ask(inputs);
    for (const [index, input] of inputs.entries()) {
      const { compiles, reason } = judge(language, input, errors?.[index]);
      tried++;
      if (compiles) compiled++;
      if (reason === undefined) continue;
      failed++;
      if (!shortest.some(({ text }) => text === input.text)) shortest.push({ ...input, reason });
    }
    shortest = shortest.sort((a, b) => a.text.length - b.text.length).slice(0, SHOWN);
  }
  for (const failure of shortest) console.log(JSON.stringify(failure));
  console.log(`${name}: ${tried} inputs, ${compiled} compiled, ${failed} failed (seed ${seed})`);
  return failed === 0;
}

async function main(): Promise<boolean> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seconds: { type: 'string', default: '60' },
      seed: { type: 'string', default: '1' },
      oracle: { type: 'string' },
    },
  });
  const [seconds, seed] = [Number(values.seconds), Number(values.seed)];
  if (!(seconds > 0) || !Number.isInteger(seed))
    throw new Error('--seconds takes a positive number, and --seed a whole one');
  const known = Object.keys(LANGUAGES);
  const names = positionals.length > 0 ? positionals : known;
  if (!names.every((name) => known.includes(name))) throw new Error(`the languages are ${known.join(', ')}`);
  if (values.oracle && positionals.length !== 1) throw new Error('an oracle knows one language; name it');

  const oracle = values.oracle ? startOracle(values.oracle) : undefined;
  try {
    let passed = true;
    for (const [name, language] of Object.entries(LANGUAGES)) {
      if (names.includes(name) && !(await fuzz(name, language, seconds, seed, oracle))) passed = false;
    }
    return passed;
  } finally {
    oracle?.close();
  }
}

try {
  process.exitCode = (await main()) ? 0 : 1;
} catch (error) {
  console.error(`fuzz: ${messageOf(error)}`);
  process.exitCode = 2;
}
