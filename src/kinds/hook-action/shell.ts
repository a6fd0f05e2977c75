// Commands that count on a shell which is not there.
import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { hookActionRunning } from './example.ts';
import { checkScript, SHELL_SYNTAX, SHELLS } from './script.ts';
import { checkVariables } from './variables.ts';

const shellSyntax = defineRule({
  id: 'hook-action/shell-syntax',
  severity: 'warn',
  summary: "A command's first item has shell syntax, arguments or an assignment in it.",
  explanation: 'No shell runs the command, so the whole item is looked up as the name of a program.',
  bad: hookActionRunning('sync && fsfreeze --freeze /data'),
  good: hookActionRunning('sh', '-c', 'sync && fsfreeze --freeze /data'),
});

const operatorAsArgument = defineRule({
  id: 'hook-action/shell-operator',
  severity: 'warn',
  summary: 'An operator such as `|`, `>` or `&&` is an argument, with no shell to read it.',
  explanation: 'The program gets it as plain text, with all the words after it.',
  bad: hookActionRunning('sync', '&&', 'fsfreeze', '--freeze', '/data'),
  good: hookActionRunning('sh', '-c', 'sync && fsfreeze --freeze /data'),
});

const OPERATOR = /^(?:\|\|?|&&|<|[12&]?>>?)$/;
const REDIRECTION = /^(?:2>&1|[12&]?>>?\/[\w./-]+)$/;

/** These read such words themselves, or hand them to a shell. */
const READS_OPERATORS = new Set(['[', 'test', 'expr', 'tr', 'grep', 'ssh', 'watch', 'parallel']);
const TAKES_SEPARATOR = /^(?:-[dF]|--[\w-]*(?:delimiter|separator))$/;

/** A path may have spaces in it, but a bare name has none, and no part of a path starts with an option. */
const HAS_ARGUMENTS = /^[^/\\\s]*\s|\s[-/]/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

export function checkShellUse(command: readonly string[], path: Path): Finding[] {
  const wrongProgram = checkProgram(command, path);
  if (wrongProgram) return [wrongProgram];
  const names = command.map((word) => word.slice(word.lastIndexOf('/') + 1));
  const [name = ''] = names;
  if (READS_OPERATORS.has(name)) return [];
  const finding =
    (SHELLS.has(name) ? checkScript(command, path) : undefined) ??
    checkOperators(command, path) ??
    checkVariables(command, names, path);
  return finding ? [finding] : [];
}

function checkProgram([program = '', ...rest]: readonly string[], path: Path): Finding | undefined {
  const report = (at: Path, fix: string): Finding =>
    shellSyntax.at(at, `no shell runs this, so ${quote(program)} is one program's name; ${fix}`, {
      subject: program,
    });
  if (rest.length === 0 && SHELL_SYNTAX.test(program))
    return report(path, 'make each word an item, or write [sh, -c, "..."]');
  if (ASSIGNMENT.test(program)) return report(path.index(0), 'put env before it, as an item of its own');
  return HAS_ARGUMENTS.test(program) ? report(path.index(0), 'make each word an item') : undefined;
}

function checkOperators(command: readonly string[], path: Path): Finding | undefined {
  const at = command.findIndex((word, index) => {
    if (index === 0 || TAKES_SEPARATOR.test(command[index - 1] ?? '')) return false;
    return REDIRECTION.test(word) || (OPERATOR.test(word) && index < command.length - 1);
  });
  if (at === -1) return undefined;
  const problem = `no shell reads ${quote(command[at] ?? '')}, so the program gets it as an argument`;
  return operatorAsArgument.at(path.index(at), `${problem}; write the whole line as one item after [sh, -c]`);
}
