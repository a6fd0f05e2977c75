import fc from 'fast-check';

/** What a generated program may use at one point. */
interface Names {
  variables: string[];
  labels: string[];
  functions: [name: string, arity: number][];
}

const GIVEN: Names = {
  variables: ['$ENV'],
  labels: [],
  functions: [
    ['length', 0],
    ['not', 0],
    ['empty', 0],
    ['select', 1],
    ['map', 1],
    ['any', 2],
    ['range', 3],
  ],
};

const ALL: Names = {
  variables: [...GIVEN.variables, '$a', '$b'],
  labels: ['$a', '$b'],
  functions: [...GIVEN.functions, ['a', 0], ['b', 0], ['f', 0], ['f', 1], ['g', 2], ['h', 0]],
};

const ATOMS = [
  'null',
  'true',
  '1',
  '0.5',
  '1e-3',
  '"s"',
  '""',
  '"\\u00e9\\n"',
  '[]',
  '{}',
  '@json',
  '..',
  '.',
];
const FIELDS = [
  '.a',
  '.metadata',
  '.labels',
  '.spec',
  '.status',
  '.conditions',
  '.if',
  '."b c"',
  '.[]',
  '.[0]',
];

/** Writes one program, steered by a list of numbers. It takes the first, shortest, choice once they run out. */
class Writer {
  private next = 0;

  constructor(private readonly choices: number[]) {}

  query(names: Names): string {
    return this.one(
      () => this.expression(names),
      () => this.expression(names),
      () => this.expression(names),
      () => `${this.expression(names)} ${this.pick(['|', ','])} ${this.query(names)}`,
      () => `${this.expression(names)} # note\n| ${this.query(names)}`,
      () => this.binding(names),
      () => this.definition(names),
      () => this.label(names),
    );
  }

  private binding(outer: Names): string {
    const names = { ...outer, variables: [...outer.variables] };
    const pattern = () => this.pattern(names);
    const patterns = this.one(pattern, pattern, () => `${pattern()} ?// ${pattern()}`);
    return `${this.expression(outer)} as ${patterns} | ${this.query(names)}`;
  }

  private definition(outer: Names): string {
    const [name, ...parameters] = this.pick([['f'], ['f', 'a'], ['f', '$b'], ['g', '$a', 'b'], ['h']]);
    const after: Names = { ...outer, functions: [...outer.functions, [name, parameters.length]] };
    const inside: Names = {
      ...after,
      variables: [...after.variables, ...parameters.filter((parameter) => parameter.startsWith('$'))],
      functions: [
        ...after.functions,
        ...parameters.map((each): [string, number] => [each.replace('$', ''), 0]),
      ],
    };
    const head = parameters.length > 0 ? `${name}(${parameters.join('; ')})` : name;
    return `def ${head}: ${this.query(inside)}; ${this.query(after)}`;
  }

  private label(names: Names): string {
    const label = this.pick(['$a', '$b']);
    return `label ${label} | ${this.query({ ...names, labels: [...names.labels, label] })}`;
  }

  /** Adds the variables that it declares to `names`. */
  private pattern(names: Names): string {
    const capture = () => {
      const name = this.pick(['$a', '$b']);
      names.variables.push(name);
      return name;
    };
    const entry = () =>
      this.one(capture, () => `${this.one(capture, () => this.key(names))}: ${this.pattern(names)}`);
    return this.one(
      capture,
      capture,
      () => `[${this.pattern(names)}, ${capture()}]`,
      () => `{${entry()}}`,
      () => `{${entry()}, ${entry()}}`,
    );
  }

  /** Assignments and comparisons cannot be chained, so there is at most one of each. */
  private expression(names: Names): string {
    const term = () => this.term(names);
    return this.one(
      term,
      term,
      term,
      () => `${term()} ${this.pick(['+', '-', '*', '/', '%', 'and', 'or', '//'])} ${this.expression(names)}`,
      () => `${term()} ${this.pick(['==', '!=', '<', '>='])} ${term()}`,
      () => `${term()} ${this.pick(['=', '=', '|=', '+=', '//='])} ${term()}`,
    );
  }

  private term(names: Names): string {
    const query = () => this.query(names);
    const step = this.one(
      () => '',
      () => '',
      () => '',
      () => ` ${this.pick([...FIELDS, '?', '[]'])}`,
      () =>
        this.one(
          () => `[${query()}]`,
          () => `[${query()}:]`,
          () => `[:${query()}]`,
          () => `[1:${query()}]?`,
        ),
    );
    return this.primary(names) + step;
  }

  private primary(names: Names): string {
    const query = () => this.query(names);
    const optional = (write: () => string) => this.one(() => '', write);
    return this.one(
      () => this.pick(FIELDS),
      () => this.pick(FIELDS) + this.pick(FIELDS),
      () => this.pick(ATOMS),
      () => this.pick(ATOMS),
      () => this.pick(names.variables),
      () => this.call(names),
      () => this.call(names),
      () => (names.labels.length > 0 ? `break ${this.pick(names.labels)}` : '.'),
      () => `(${query()})`,
      () => `[${query()}]`,
      () => `{${this.entry(names)}${optional(() => `, ${this.entry(names)}${this.pick(['', ','])}`)}}`,
      () => `${this.pick(['', '@sh '])}"a\\(${query()})"`,
      () => `${this.pick(['-', '+'])}${this.term(names)}`,
      () => `try ${this.term(names)}${optional(() => ` catch ${this.term(names)}`)}`,
      () =>
        `if ${query()} then ${query()}${optional(() => ` elif ${query()} then .`)}${optional(() => ` else ${query()}`)} end`,
      () => this.loop(names),
    );
  }

  private call(names: Names): string {
    const [name, arity] = this.pick(names.functions);
    return arity === 0
      ? name
      : `${name}(${Array.from({ length: arity }, () => this.query(names)).join('; ')})`;
  }

  private loop(outer: Names): string {
    const names = { ...outer, variables: [...outer.variables] };
    const head = `${this.expression(outer)} as ${this.pattern(names)} (${this.query(outer)}; ${this.query(names)}`;
    return this.one(
      () => `reduce ${head})`,
      () => `foreach ${head})`,
      () => `foreach ${head}; ${this.query(names)})`,
    );
  }

  private entry(names: Names): string {
    return this.one(
      () => this.pick(['a', 'then', '"b"', ...names.variables]),
      () => `${this.key(names)}: ${this.expression(names)}`,
      () => `${this.pick(names.variables)}: ${this.expression(names)} | ${this.expression(names)}`,
    );
  }

  private key(names: Names): string {
    return this.one(
      () => this.pick(['a', 'end', '"b"']),
      () => `(${this.query(names)})`,
      () => `"\\(${this.query(names)})"`,
    );
  }

  private one(...writers: (() => string)[]): string {
    return this.pick(writers)();
  }

  private pick<Item>(items: Item[]): Item {
    return items[(this.choices[this.next++] ?? 0) % items.length];
  }
}

function programsUsing(names: Names) {
  return fc
    .array(fc.noBias(fc.nat(9999)), { maxLength: 60, size: 'max' })
    .map((choices) => new Writer(choices).query(names));
}

/** Programs from the whole grammar that use only names in scope. */
export const validPrograms = programsUsing(GIVEN);

/** Valid programs that call any of these functions. */
export function programsCalling(functions: Names['functions']) {
  return programsUsing({ ...GIVEN, functions });
}

/** Programs that parse, and use a few names whether they are in scope or not. */
export const carelessPrograms = programsUsing(ALL);
