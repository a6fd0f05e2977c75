// The syntax of one document. The `yaml` package does the work; this holds it to our limits, and makes
// it as lenient as kubectl.
import { Composer, type CST, type Document, Lexer, type ParsedNode, Parser, type YAMLError } from 'yaml';
import { SyntaxProblem } from '../../languages/problem.ts';
import { printable } from '../../text/printable.ts';
import { LimitProblem, MAX_DEPTH, MAX_TOKENS } from '../limits.ts';

/** Scalars stay text, and keys unchecked: tree.ts gives both the meaning that they have for kubectl. */
const OPTIONS = { schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false } as const;

/** Where the package's own words name the grammar rather than the slip. */
const PLAINER: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY:
    'this value runs into a ": "; put it in quotes, or check the indentation of the next line',
  MULTILINE_IMPLICIT_KEY: 'this is no "key: value"; add the ": ", or check the indentation',
  TAB_AS_INDENT: 'YAML cannot be indented with tabs; use spaces',
};

/** Reads `text`, which starts at `base` in its file. Throws a SyntaxProblem. */
export function parse(text: string, base: number): ParsedNode | null {
  const strict = compose(new Lexer(), text, base);
  const fault = firstFault(strict);
  if (!fault) return strict?.contents ?? null;
  const lenient = compose(lenientLexer(), text, base);
  if (!firstFault(lenient)) return lenient?.contents ?? null;
  // The strict reading stops nearer to a quote or a bracket that was left open.
  throw new SyntaxProblem(fault.pos[0], explain(fault, text));
}

/** Like kubectl, it ignores whatever follows a `...` line. */
function compose(lexer: Lexer, text: string, base: number): Document.Parsed | undefined {
  // The composer makes an Error for each fault, and a stack for each would take most of the time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const [document] = new Composer(OPTIONS).compose(tokens(lexer, text, base), true, base + text.length);
    return document;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function* tokens(lexer: Lexer, text: string, base: number): Iterable<CST.Token> {
  const parser = new Parser();
  parser.offset = base;
  let count = 0;
  for (const source of lexer.lex(text)) {
    if (++count > MAX_TOKENS) {
      throw new LimitProblem(base, 'this document is past', MAX_TOKENS, 'tokens; split it into several');
    }
    if (parser.stack.length > MAX_DEPTH) {
      throw new LimitProblem(parser.offset, 'this is nested past', MAX_DEPTH, 'levels; flatten it');
    }
    yield* parser.next(source);
  }
  yield* parser.end();
}

function firstFault(document: Document.Parsed | undefined): YAMLError | undefined {
  // kubectl takes a comment right after a quote or a bracket.
  return document?.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
}

/**
 * kubectl takes any indentation inside quotes and brackets. The package has no option for that, so this
 * sets its lexer's least indentation to 0 there. The compiler checks that the private names still exist.
 */
function lenientLexer(): Lexer {
  const lexer = new Lexer();
  for (const step of ['parseQuotedScalar', 'parseFlowCollection'] as const) {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-assignment -- private members have no types
    const original: (this: Lexer) => Generator<string, unknown> = lexer[step];
    lexer[step] = function* (): Generator<string, unknown> {
      const indent: unknown = lexer['indentNext'];
      lexer['indentNext'] = 0;
      const next = yield* original.call(lexer);
      lexer['indentNext'] = indent;
      return next;
    };
  }
  return lexer;
}

function explain({ code, message }: YAMLError, text: string): string {
  const isJson = /^\s*[{[]/.test(text);
  if (isJson && (code === 'MULTILINE_IMPLICIT_KEY' || code === 'BLOCK_IN_FLOW'))
    return 'a "," is missing after this value';
  const reason = printable(message.charAt(0).toLowerCase() + message.slice(1), 200);
  return PLAINER[code] ?? `not valid ${isJson ? 'JSON or YAML' : 'YAML'}: ${reason}`;
}
