import { type Parsed, parsing, SyntaxProblem } from '../../problem.ts';
import { type Import, type Node, type ObjectQuery, type Program, walk } from '../tree.ts';
import { Cursor } from './cursor.ts';
import { parseObject, parseQuery } from './query.ts';

/** Reads the grammar of gojq 0.12.19. Whether the names exist is for the checker to say. */
export function parse(text: string): Parsed<Program> {
  return parsing(() => parseProgram(new Cursor(text)));
}

function parseProgram(cursor: Cursor): Program {
  const { start } = cursor.token;
  const metadata = cursor.at('module') ? parseModule(cursor) : undefined;
  const imports: Import[] = [];
  while (cursor.at('import') || cursor.at('include')) imports.push(parseImport(cursor));
  const body = parseQuery(cursor);
  if (!cursor.at('eof')) throw cursor.unexpected('an operator, a pipe or the end of the text');
  return { type: 'program', start, end: cursor.end, metadata, imports, body };
}

function parseModule(cursor: Cursor): ObjectQuery {
  cursor.expect('module');
  const metadata = parseMetadata(cursor);
  cursor.expect(';');
  return metadata;
}

function parseImport(cursor: Cursor): Import {
  const { start, type } = cursor.take();
  const path = cursor.expect('string', "the module's path as a plain string").value;
  const alias = type === 'import' ? parseAlias(cursor) : undefined;
  const metadata = cursor.at('{') ? parseMetadata(cursor) : undefined;
  cursor.expect(';');
  return { type: 'import', start, end: cursor.end, path, alias, metadata };
}

function parseAlias(cursor: Cursor): string {
  cursor.expect('as');
  return (cursor.at('variable') ? cursor.take() : cursor.expect('name', 'a name for the module')).value;
}

function parseMetadata(cursor: Cursor): ObjectQuery {
  const metadata = parseObject(cursor);
  walk(metadata, (node) => {
    if (isConstant(node)) return;
    throw new SyntaxProblem(node, "a module's metadata cannot be computed; write plain values");
  });
  return metadata;
}

function isConstant(node: Node): boolean {
  if (node.type === 'entry') return node.value !== undefined;
  if (node.type === 'operation') return node.family === 'comma';
  return ['literal', 'string', 'array', 'object'].includes(node.type);
}
