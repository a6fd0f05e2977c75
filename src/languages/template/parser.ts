// Parses the statements of a template; {{x}} stands for an action that starts with the keyword x.
//
//     body      = { text | comment | action | control | {{break}} | {{continue}} | {{template}} | named }
//     control   = ( {{if}} body { {{else if}} body } | {{with}} body { {{else with}} body } | {{range}} body )
//                 [ {{else}} body ] {{end}}
//     named     = ( {{define}} | {{block}} ) body {{end}}

import { positionAt } from '../../core/text/position.ts';
import { quote } from '../../core/text/printable.ts';
import { parsing, SyntaxProblem, type Parsed } from '../problem.ts';
import { deeper } from './depth.ts';
import { Lexer } from './lexer.ts';
import { parsePipeline, parseString } from './pipeline-parser.ts';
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
  return parsing(() => new Parser(text).template());
}

/** What surrounds a statement. */
interface Context {
  readonly depth: number;
  readonly inRange: boolean;
}

/** A block's keyword, and where its first `{{` stands. */
type Opening = Pick<Control | Definition, 'type' | 'start'>;

class Parser {
  private readonly lexer: Lexer;
  private readonly definitions: Definition[] = [];
  /** Where the `{{` that was read last stands. */
  private actionStart = 0;

  constructor(text: string) {
    this.lexer = new Lexer(text);
  }

  template(): Template {
    const { lexer, definitions } = this;
    const { start } = lexer;
    const body = this.body({ depth: 0, inRange: false });
    if (!lexer.is('end of text')) {
      const message = `this {{ ${lexer.token} }} belongs to no if, range or with; remove it, or an {{ end }} before it`;
      throw new SyntaxProblem(this.actionStart, message);
    }
    return { type: 'root', start, end: lexer.end, body, definitions };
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
        const source = lexer.take();
        const value = source.slice(source.indexOf('/*') + 2, source.lastIndexOf('*/'));
        body.push({ type: 'comment', start, end, value });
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
    const inner = { depth: deeper(outer.depth, start), inRange: outer.inRange };
    const branches: [Branch, ...Branch[]] = [this.branch(type, inner)];
    let otherwise: Statement[] | undefined;
    while (!otherwise && lexer.is('else')) {
      lexer.advance();
      if (type !== 'range' && lexer.is(type)) {
        branches.push(this.branch(type, inner));
      } else if (lexer.is('if') || lexer.is('with')) {
        const { start: offset, token: other } = lexer;
        const message = `"else ${other}" cannot follow "${type}"; write {{ else }}{{ ${other} ... }} and one more {{ end }}`;
        throw new SyntaxProblem(offset, message);
      } else {
        this.close('else');
        otherwise = this.body(inner);
      }
    }
    return { type, start, end: this.end({ type, start }), branches, otherwise };
  }

  private branch(type: Control['type'], context: Context): Branch {
    const start = this.actionStart;
    this.lexer.advance();
    const pipeline = this.pipeline(context, type === 'range' ? 2 : 1);
    const body = this.body(type === 'range' ? { depth: context.depth, inRange: true } : context);
    return { type: 'branch', start, end: this.actionStart, pipeline, body };
  }

  private jump(type: Jump['type'], start: number, { inRange }: Context): Jump {
    if (!inRange)
      throw new SyntaxProblem(start, `{{ ${type} }} works only in the body of a range; use an if`);
    this.lexer.advance();
    return { type, start, end: this.close(type) };
  }

  private definition(type: Definition['type'], start: number, context: Context): Definition {
    if (type === 'define' && context.depth > 0) {
      throw new SyntaxProblem(start, 'a define cannot stand inside another block; move it to the top level');
    }
    const name = this.name(type);
    const pipeline = type === 'block' ? this.pipeline(context) : undefined;
    if (type === 'define') this.close('the name');
    const body = this.body({ depth: deeper(context.depth, start), inRange: false });
    const definition = { type, start, end: this.end({ type, start }), name, pipeline, body };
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
    throw new SyntaxProblem(lexer.start, `${keyword} needs a name in double quotes; write ${keyword} "name"`);
  }

  /** Reads a pipeline and the `}}` after it. */
  private pipeline({ depth }: Context, maxTargets?: number): Pipeline {
    const pipeline = parsePipeline(this.lexer, depth, maxTargets);
    if (this.lexer.accept('}}')) return pipeline;
    throw new SyntaxProblem(this.lexer.start, 'this ")" closes nothing; remove it, or add the "("');
  }

  /** Reads the `}}` that must come next, and returns where it ends. */
  private close(after: string): number {
    const { lexer } = this;
    if (lexer.accept('}}')) return lexer.previousEnd;
    const found = quote(lexer.text.slice(lexer.start, lexer.end));
    throw new SyntaxProblem(lexer.start, `unexpected ${found} after ${after}; close the action with }}`);
  }

  /** Reads the `{{ end }}` of a block, and returns where it ends. */
  private end({ type, start }: Opening): number {
    const { lexer } = this;
    if (lexer.is('end')) {
      lexer.advance();
      return this.close('end');
    }
    const block = `the ${type} opened on line ${positionAt(lexer.text, start).line}`;
    if (lexer.is('end of text')) throw new SyntaxProblem(start, `${block} is never closed; add {{ end }}`);
    throw new SyntaxProblem(
      this.actionStart,
      `${block} cannot take this else; close it with {{ end }} first`,
    );
  }
}
