// Commands that hand a shell its script in the wrong way.
import { defineRule, type Finding } from '../../core/finding.ts';
import { setTo } from '../../core/fix.ts';
import type { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { hookActionRunning } from './example.ts';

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

const noScript = defineRule({
  id: 'hook-action/shell-no-script',
  severity: 'warn',
  summary: "A shell's `-c` has no script after it, or an empty one.",
  explanation: 'With none the shell fails. With an empty one it does nothing, and the hook counts as done.',
  bad: hookActionRunning('sh', '-c'),
  good: hookActionRunning('sh', '-c', 'sync'),
});

const misquoted = defineRule({
  id: 'hook-action/shell-quotes',
  severity: 'warn',
  fixable: true,
  summary: "A shell's script is quoted twice, or has a quote that is never closed.",
  explanation:
    "An item of the list needs only YAML's quotes. With a second pair, the shell takes the whole script for the name of a program. An open quote is a syntax error.",
  bad: hookActionRunning('sh', '-c', '"sync && fsfreeze --freeze /data"'),
  good: hookActionRunning('sh', '-c', 'sync && fsfreeze --freeze /data'),
});

export const SHELLS = new Set(['sh', 'ash', 'bash', 'dash', 'ksh', 'zsh']);
export const SHELL_SYNTAX = /[\s|&;<>$`*?()'"]/;
const OPTION_WITH_VALUE = /^[-+]\w*[oO]$|^--(?:rcfile|init-file)$/;

/** A parameter, or a way to reach the parameters without naming one. */
const READS_PARAMETERS =
  /\$\{?[#!]?[\d@*#]|\b(?:argv|BASH_ARGV|eval|getopts|shift|source)\b|\bfor \w+ ?(?:[;\n]|do\b)|(?:^|[\s;&])\.\s/;

/** A program whose path has spaces in it does need its quotes. */
const PATH_WITH_SPACES = /^[/.$][^\s;&|]* [\w][\w .-]*(?:\/[\w ./-]*|\.sh)$/;

/** `command` starts with a shell. */
export function checkScript(command: readonly string[], path: Path): Finding | undefined {
  const at = firstOperandOf(command);
  const [script = '', ...words] = command.slice(at);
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
  if (script.trim() === '') return noScript.at(path, '-c has no script to run; put one in the item after it');
  // One word that names the shell is the customary $0.
  const [first = 'sh'] = words;
  const isCustomary =
    words.length <= 1 && (SHELLS.has(first) || ['_', '-', '--', command[0]].includes(first));
  if (isCustomary || READS_PARAMETERS.test(script))
    return checkQuotedTwice(script, path.index(at)) ?? checkOpenQuote(script, path.index(at));
  const problem = `the shell runs only ${quote(script)}, which never reads the words after it`;
  return looseWords.at(path.index(at + 1), `${problem}; join them all into one item`, { subject: script });
}

/** Where the first word after a shell's options stands. */
function firstOperandOf(command: readonly string[]): number {
  let at = 1;
  while (/^[-+]/.test(command[at] ?? '')) at += OPTION_WITH_VALUE.test(command[at] ?? '') ? 2 : 1;
  return at;
}

function checkQuotedTwice(script: string, path: Path): Finding | undefined {
  const [, , inner = ''] = /^(["'])(.*)\1$/s.exec(script.trim()) ?? [];
  const isOneString = !inner.includes(script.trim().charAt(0));
  // A substitution may print the program's name, whatever spaces it has itself.
  if (!isOneString || !/\s/.test(inner) || /^(?:\$[({]|`)/.test(inner) || PATH_WITH_SPACES.test(inner))
    return undefined;
  const problem = `the shell takes ${quote(inner)}, in its quotes, for one program's name`;
  // A path may need its quotes after all, and a backslash means something else outside them.
  const fix = setTo(/^[/.$]|\\/.test(inner) ? undefined : inner);
  return misquoted.at(path, `${problem}; keep only YAML's quotes around the script`, { fix });
}

/** Quotes nest, or mean something else, in here-documents, substitutions and bash's `$'...'`. */
const OTHER_QUOTING = /<<|`|\$[(']|\$\{[^{}'"]*['"]/;

function checkOpenQuote(text: string, path: Path): Finding | undefined {
  if (OTHER_QUOTING.test(text)) return undefined;
  let open: { mark: string; start: number } | undefined;
  for (let at = 0, startsWord = true; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\' && open?.mark !== "'") at++;
    else if (open) open = character === open.mark ? undefined : open;
    else if (character === '"' || character === "'") open = { mark: character, start: at };
    else if (character === '#' && startsWord) at = (text.indexOf('\n', at) + 1 || text.length) - 1;
    startsWord = /[\s;&|()]/.test(character) || (startsWord && character === '#');
  }
  if (!open) return undefined;
  const message = `this ${open.mark} is never closed, so the shell stops with a syntax error; close it, or escape it`;
  return misquoted.within({ text, path }, { span: { start: open.start, end: open.start + 1 }, message });
}
