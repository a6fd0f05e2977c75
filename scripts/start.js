// `npm start`: makes certificates, serves on loopback, and says how to try it. Flags go on to `serve`.
import { spawn, spawnSync } from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import { parseArgs } from 'node:util';

const BIN = 'dist/stagedoor.js';
/** As in the Dockerfile. */
const V8_FLAGS = ['--max-semi-space-size=8', '--heap-growing-percent=50', '--no-maglev'];
const flags = process.argv.slice(2);
const { values } = parseArgs({ args: flags, options: { 'cert-dir': { type: 'string' } }, strict: false });
const certDir = values['cert-dir'] ?? (process.env.STAGEDOOR_CERT_DIR || 'certs');

const certs = spawnSync(process.execPath, [BIN, 'certs', '--cert-dir', certDir], { stdio: 'inherit' });
if (certs.status !== 0) process.exit(certs.status ?? 2);

const server = spawn(process.execPath, [...V8_FLAGS, BIN, 'serve', ...flags], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill(signal));
server.on('close', (status) => (process.exitCode = status ?? 0));

for await (const line of readline.createInterface(server.stdout)) {
  console.log(line);
  if (line.endsWith('"msg":"serving"}')) console.log(invitation(JSON.parse(line).port));
}

function invitation(port) {
  const ca = shellWord(path.join(certDir, 'ca.crt'));
  return `
The webhook is up. From this folder, in another terminal, send it a Stage with two mistakes:

  curl -s --cacert ${ca} https://localhost:${port}/validate -d @examples/stage/bad.review.json
`;
}

function shellWord(text) {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
