// Variables in a command that no shell will read. Many languages have dollars of their own, so doubt means silence.
import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { hookActionRunning } from './example.ts';
import { SHELLS } from './script.ts';

const unexpanded = defineRule({
  id: 'hook-action/shell-variable',
  severity: 'warn',
  summary: 'An argument has `$VAR`, `${VAR}` or `$(VAR)` in it, with no shell to expand it.',
  explanation:
    "The program gets the text as it stands. Kubernetes expands `$(VAR)` in a container's own command, but not in an exec. Scripts and queries, such as those of awk, jq, SQL and MongoDB, are left alone.",
  bad: hookActionRunning('pg_isready', '--username', '$POSTGRES_USER'),
  good: hookActionRunning('sh', '-c', 'pg_isready --username "$POSTGRES_USER"'),
});

/** These hand their arguments to a shell, or read dollars in them. They may follow a wrapper, such as `timeout 5`. */
const READS_DOLLARS = new Set([
  ...SHELLS,
  ...['fish', 'csh', 'tcsh', 'pwsh', 'powershell', 'powershell.exe', 'ssh', 'su', 'watch', 'parallel'],
  ...['awk', 'gawk', 'mawk', 'nawk', 'jq', 'gojq', 'yq', 'mlr', 'sed', 'grep', 'egrep', 'rg', 'perl'],
  ...['envsubst', 'make', 'mvn', 'dpkg-query', 'sqlcmd', 'nats', 'mosquitto_pub', 'mosquitto_sub'],
]);

/** In capitals, unlike MongoDB's `$set`, and not inside a name such as `V$SESSION`. It may follow an option, as `-p`. */
const BARE = /(?:(?<![A-Za-z\d$\\])|(?<=^-[A-Za-z]))\$[A-Z][A-Z\d_]+(?![\w$])/;
const BRACKETED = /(?<![$\\])\$[{(](?:[A-Z_][A-Z\d_]*|[a-z][a-z\d_]*)(?:[})]|:[-=?])/;
const VARIABLE = new RegExp(`${BARE.source}|${BRACKETED.source}`);

/** Such options also take plain values, as in `nginx -c $CONFIG`. */
const TAKES_CODE =
  /^(?:-[A-Za-z]{0,4}[ceEqQr]|--(?:command|eval|exec|execute|expression|filter|format|query|script|template))$/;
const PLAIN_VALUE = /^[\w./-]*\$[{(]?[A-Z][A-Z\d_]+[})]?[\w./-]*$/;
const STATEMENT = /^\s*(?:select|insert|update|delete|create|alter|drop|call|do|begin|with|set|return)\s/i;

/** `names` has each word of `command` without its folder. One finding is enough, since one change mends them all. */
export function checkVariables(
  command: readonly string[],
  names: readonly string[],
  path: Path,
): Finding | undefined {
  for (const [index, word] of command.entries()) {
    if (READS_DOLLARS.has(names[index] ?? '')) break;
    if (!VARIABLE.test(word) || isCode(word, command[index - 1] ?? '')) continue;
    const problem = `no shell expands the variable in ${quote(word)}, so it is passed on as text`;
    // To a shell, $(NAME) is a command.
    const respelt = /\$\([A-Z_]/.test(word) ? ', with ${NAME} for $(NAME)' : '';
    const fix = `write the whole line as one item after [sh, -c]${respelt}`;
    return unexpanded.at(path.index(index), `${problem}; ${fix}`);
  }
  return undefined;
}

function isCode(word: string, before: string): boolean {
  const [, option = before, value = word] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
  return STATEMENT.test(value) || (TAKES_CODE.test(option) && !PLAIN_VALUE.test(value));
}
