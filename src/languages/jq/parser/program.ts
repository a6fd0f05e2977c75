import { type Parsed, parsing, SyntaxProblem } from '../../problem.ts';
import { type Import, type Node, type Program, walk } from '../tree.ts';
import { Cursor } from './cursor.ts';
import { parseName, parseObject, parseQuery } from './query.ts';

/** Reads the grammar of gojq 0.12.19. Whether the names exist is for the checker to say. */
export function parse(text: string): Parsed<Program> {
  return parsing(() => parseProgram(new Cursor(text)));
}

function parseProgram(cursor: Cursor): Program {
  const { start } = cursor.token;
  if (cursor.accept('module')) {
    skipMetadata(cursor);
    cursor.expect(';');
  }
  const imports: Import[] = [];
  while (cursor.at('import') || cursor.at('include')) imports.push(parseImport(cursor));
  const body = parseQuery(cursor);
  if (!cursor.at('eof')) throw cursor.unexpected('an operator, a pipe or the end of the text');
  return { type: 'program', start, end: cursor.end, imports, body };
}

function parseImport(cursor: Cursor): Import {
  const { start, type } = cursor.take();
  const path = cursor.expect('string', "the module's path as a plain string").value;
  if (type === 'import') {
    cursor.expect('as');
    parseName(cursor, 'a name for the module');
  }
  if (cursor.at('{')) skipMetadata(cursor);
  cursor.expect(';');
  return { type: 'import', start, end: cursor.end, path };
}

/** Nothing reads a module's metadata, but it must be a constant object. */
function skipMetadata(cursor: Cursor): void {
  walk(parseObject(cursor), (node) => {
    if (isConstant(node)) return;
    throw new SyntaxProblem(node, "a module's metadata cannot be computed; write plain values");
  });
}

function isConstant(node: Node): boolean {
  if (node.type === 'entry') return node.value !== undefined;
  if (node.type === 'operation') return node.family === 'comma';
  return ['literal', 'string', 'array', 'object'].includes(node.type);
}
