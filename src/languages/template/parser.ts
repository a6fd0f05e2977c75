// Parses the statements of a template; {{x}} stands for an action that starts with the keyword x.
//
//     body      = { text | comment | action | control | {{break}} | {{continue}} | {{template}} | named }
//     control   = ( {{if}} body { {{else if}} body } | {{with}} body { {{else with}} body } | {{range}} body )
//                 [ {{else}} body ] {{end}}
//     named     = ( {{define}} | {{block}} ) body {{end}}

import { positionAt, type Span } from '../../core/span.ts';
import { quote } from '../../core/wording.ts';
import { parsing, SyntaxProblem, type Parsed } from '../problem.ts';
import { infixOperator } from './hints.ts';
import { Lexer } from './lexer.ts';
import { deeper, parsePipeline, parseString } from './pipeline-parser.ts';
import type {
  Branch,
  Control,
  Definition,
  Invocation,
  Jump,
  Pipeline,
  Statement,
  StringLiteral,
  Template,
} from './tree.ts';

/** Parses a Go `text/template`, less the white space around it. Names are left to `checkNames`. */
export function parseTemplate(text: string): Parsed<Template> {
  const parsed = parsing(() => new Parser(text).template());
  return parsed.ok ? parsed : { ok: false, problem: infixOperator(text, parsed.problem) ?? parsed.problem };
}

/** What surrounds a statement. */
interface Context {
  readonly depth: number;
  readonly inRange: boolean;
}

class Parser {
  private readonly lexer: Lexer;
  private readonly definitions: Definition[] = [];
  /** Where the `{{` that was read last stands. */
  private actionStart = 0;

  constructor(text: string) {
    this.lexer = new Lexer(text);
  }

  template(): Template {
    const { lexer } = this;
    const { start } = lexer;
    const body = this.body({ depth: 0, inRange: false });
    if (!lexer.is('end of text')) {
      const message = `this {{ ${lexer.token} }} belongs to no if, range or with; remove it, or an {{ end }} before it`;
      throw new SyntaxProblem(this.keyword(), message, lexer.token);
    }
    return { type: 'root', start, end: lexer.end, body, definitions: this.definitions };
  }

  /** Stops at the end of the text, or at the keyword of an `{{ else }}` or `{{ end }}`. */
  private body(context: Context): Statement[] {
    const { lexer } = this;
    const body: Statement[] = [];
    while (!lexer.is('end of text')) {
      const { token, start, end } = lexer;
      if (token === 'text') {
        body.push({ type: 'text', start, end, value: lexer.take() });
      } else if (token === 'comment') {
        lexer.advance();
      } else {
        this.actionStart = start;
        lexer.advance();
        if (lexer.is('end') || lexer.is('else')) break;
        body.push(this.action(start, context));
      }
    }
    return body;
  }

  private action(start: number, context: Context): Statement {
    const { lexer } = this;
    const type = lexer.token;
    switch (type) {
      case 'if':
      case 'with':
      case 'range':
        return this.control(type, start, context);
      case 'break':
      case 'continue':
        return this.jump(type, start, context);
      case 'define':
      case 'block':
        return this.definition(type, start, context);
      case 'template':
        return this.invocation(start, context);
      default: {
        const pipeline = this.pipeline(context);
        return { type: 'action', start, end: lexer.previousEnd, pipeline };
      }
    }
  }

  private control(type: Control['type'], start: number, outer: Context): Control {
    const { lexer } = this;
    const opening = this.keyword();
    const inner = { depth: deeper(outer.depth, opening), inRange: outer.inRange };
    const branches: [Branch, ...Branch[]] = [this.branch(type, inner)];
    let otherwise: Statement[] | undefined;
    while (!otherwise && lexer.is('else')) {
      lexer.advance();
      if (type !== 'range' && lexer.is(type)) {
        branches.push(this.branch(type, inner));
      } else if (lexer.is('if') || lexer.is('with')) {
        const { token: other } = lexer;
        const message = `"else ${other}" cannot follow "${type}"; write {{ else }}{{ ${other} ... }} and one more {{ end }}`;
        throw new SyntaxProblem(lexer, message, `${type} else ${other}`);
      } else {
        this.close('else');
        otherwise = this.body(inner);
      }
    }
    return { type, start, end: this.end(type, opening), branches, otherwise };
  }

  private branch(type: Control['type'], context: Context): Branch {
    const start = this.actionStart;
    this.lexer.advance();
    const pipeline = this.pipeline(context, type === 'range' ? 2 : 1);
    const body = this.body(type === 'range' ? { depth: context.depth, inRange: true } : context);
    return { type: 'branch', start, end: this.actionStart, pipeline, body };
  }

  private jump(type: Jump['type'], start: number, { inRange }: Context): Jump {
    const message = `{{ ${type} }} works only in the body of a range; use an if`;
    if (!inRange) throw new SyntaxProblem(this.keyword(), message, type);
    this.lexer.advance();
    return { type, start, end: this.close(type) };
  }

  private definition(type: Definition['type'], start: number, context: Context): Definition {
    const opening = this.keyword();
    if (type === 'define' && context.depth > 0) {
      const message = 'a define cannot stand inside another block; move it to the top level';
      throw new SyntaxProblem(opening, message, type);
    }
    const name = this.name(type);
    const pipeline = type === 'block' ? this.pipeline(context) : undefined;
    if (type === 'define') this.close('the name');
    const body = this.body({ depth: deeper(context.depth, opening), inRange: false });
    const definition = { type, start, end: this.end(type, opening), name, pipeline, body };
    this.definitions.push(definition);
    return definition;
  }

  private invocation(start: number, context: Context): Invocation {
    const name = this.name('template');
    const pipeline = this.lexer.accept('}}') ? undefined : this.pipeline(context);
    return { type: 'template', start, end: this.lexer.previousEnd, name, pipeline };
  }

  /** Reads `keyword` and the name after it. */
  private name(keyword: string): StringLiteral {
    const { lexer } = this;
    lexer.advance();
    if (lexer.is('string')) return parseString(lexer);
    const message = `${keyword} needs a name in double quotes; write ${keyword} "name"`;
    throw new SyntaxProblem(lexer, message, `unnamed ${keyword}`);
  }

  /** Reads a pipeline and the `}}` after it. */
  private pipeline({ depth }: Context, maxTargets?: number): Pipeline {
    const pipeline = parsePipeline(this.lexer, depth, maxTargets);
    if (this.lexer.accept('}}')) return pipeline;
    throw new SyntaxProblem(this.lexer, 'this ")" closes nothing; remove it, or add the "("', 'unopened )');
  }

  /** Reads the `}}` that must come next, and returns where it ends. */
  private close(after: string): number {
    const { lexer } = this;
    if (lexer.accept('}}')) return lexer.previousEnd;
    const found = quote(lexer.text.slice(lexer.start, lexer.end));
    const subject = `${found} after ${after}`;
    throw new SyntaxProblem(lexer, `unexpected ${subject}; close the action with }}`, subject);
  }

  /** Reads the `{{ end }}` of a block, and returns where it ends. */
  private end(type: (Control | Definition)['type'], opening: Span): number {
    const { lexer } = this;
    if (lexer.is('end')) {
      lexer.advance();
      return this.close('end');
    }
    const block = `the ${type} opened on line ${positionAt(lexer.text, opening.start).line}`;
    if (lexer.is('end of text'))
      throw new SyntaxProblem(opening, `${block} is never closed; add {{ end }}`, `unclosed ${type}`);
    const message = `${block} cannot take this else; close it with {{ end }} first`;
    throw new SyntaxProblem(this.keyword(), message, `else in ${type}`);
  }

  /** The span from the last `{{` to the end of the keyword that the lexer stands on. */
  private keyword(): Span {
    return { start: this.actionStart, end: this.lexer.end };
  }
}
