// Commands that count on a shell which is not there, or hand one their script in the wrong way.
import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { hookActionRunning } from './example.ts';

const shellSyntax = defineRule({
  id: 'hook-action/shell-syntax',
  severity: 'warn',
  summary: 'A command of one word has shell syntax in it.',
  explanation: 'No shell runs the command, so the whole word is looked up as the name of a program.',
  bad: hookActionRunning('sync && fsfreeze --freeze /data'),
  good: hookActionRunning('sh', '-c', 'sync && fsfreeze --freeze /data'),
});

const scriptWithoutC = defineRule({
  id: 'hook-action/shell-without-c',
  severity: 'warn',
  summary: 'A shell is given a script with no `-c`.',
  explanation: 'The shell takes the script for the name of a file, and finds none.',
  bad: hookActionRunning('sh', 'sync && fsfreeze --freeze /data'),
  good: hookActionRunning('sh', '-c', 'sync && fsfreeze --freeze /data'),
});

const looseWords = defineRule({
  id: 'hook-action/shell-loose-words',
  severity: 'warn',
  summary: "Words follow a shell's `-c` script, which never reads them.",
  explanation: 'Only the first word after `-c` is the script. The others become `$0`, `$1` and so on.',
  bad: hookActionRunning('sh', '-c', 'fsfreeze', '--freeze', '/data'),
  good: hookActionRunning('sh', '-c', 'fsfreeze --freeze /data'),
});

const operatorAsArgument = defineRule({
  id: 'hook-action/shell-operator',
  severity: 'warn',
  summary: 'An operator such as `|`, `>` or `&&` is an argument, with no shell to read it.',
  explanation: 'The program gets it as plain text, with all the words after it.',
  bad: hookActionRunning('sync', '&&', 'fsfreeze', '--freeze', '/data'),
  good: hookActionRunning('sh', '-c', 'sync && fsfreeze --freeze /data'),
});

const SHELLS = new Set(['sh', 'ash', 'bash', 'dash', 'ksh', 'zsh']);
const OPTION_WITH_VALUE = /^[-+]\w*[oO]$|^--(?:rcfile|init-file)$/;
const SHELL_SYNTAX = /[\s|&;<>$`*?()'"]/;
const OPERATOR = /^(?:\|\|?|&&|<|[12&]?>>?)$/;
const REDIRECTION = /^(?:2>&1|[12&]?>>?\/[\w./-]+)$/;

/** These read such words themselves, or hand them to a shell. */
const READS_OPERATORS = new Set(['[', 'test', 'expr', 'tr', 'grep', 'ssh', 'watch', 'parallel']);
const TAKES_SEPARATOR = /^(?:-[dF]|--[\w-]*(?:delimiter|separator))$/;

/** A parameter, or a way to reach the parameters without naming one. */
const READS_PARAMETERS =
  /\$\{?[#!]?[\d@*#]|\b(?:argv|BASH_ARGV|eval|getopts|shift|source)\b|\bfor \w+ ?(?:[;\n]|do\b)|(?:^|[\s;&])\.\s/;

export function checkShellUse(command: readonly string[], path: Path): Finding[] {
  const [program = ''] = command;
  if (command.length === 1 && SHELL_SYNTAX.test(program)) {
    const fix = 'make each word an item, or write [sh, -c, "..."]';
    return [
      shellSyntax.at(path, `no shell runs this, so ${quote(program)} is one program's name; ${fix}`, {
        subject: program,
      }),
    ];
  }
  const name = program.slice(program.lastIndexOf('/') + 1);
  if (READS_OPERATORS.has(name)) return [];
  const finding =
    (SHELLS.has(name) ? checkScript(command, path) : undefined) ?? checkOperators(command, path);
  return finding ? [finding] : [];
}

function checkScript(command: readonly string[], path: Path): Finding | undefined {
  const at = firstOperandOf(command);
  const [script, ...words] = command.slice(at);
  if (script === undefined) return undefined;
  const options = command
    .slice(1, at)
    .filter((option) => /^-\w+$/.test(option))
    .join('');
  if (!options.includes('c')) {
    const isFile =
      options.includes('s') || !SHELL_SYNTAX.test(script) || /^[\w ./-]+\.(?:ba)?sh$/.test(script);
    const message = `with no -c, the shell looks for a file named ${quote(script)}; put -c before it`;
    return isFile ? undefined : scriptWithoutC.at(path.index(at), message);
  }
  // One word that names the shell is the customary $0.
  const [first = 'sh'] = words;
  const isCustomary =
    words.length <= 1 && (SHELLS.has(first) || ['_', '-', '--', command[0]].includes(first));
  if (isCustomary || READS_PARAMETERS.test(script)) return undefined;
  const problem = `the shell runs only ${quote(script)}, which never reads the words after it`;
  return looseWords.at(path.index(at + 1), `${problem}; join them all into one item`, { subject: script });
}

/** Where the first word after a shell's options stands. */
function firstOperandOf(command: readonly string[]): number {
  let at = 1;
  while (/^[-+]/.test(command[at] ?? '')) at += OPTION_WITH_VALUE.test(command[at] ?? '') ? 2 : 1;
  return at;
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
