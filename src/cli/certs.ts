import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { printable, series } from '../core/wording.ts';
import { ensureLocalCertificates, type LocalCertificates } from '../webhook/tls/local.ts';
import { certDirFlag, repeatable } from './flags.ts';

export const command = new Command('certs')
  .summary('write a local CA and certificate')
  .description(
    'Writes ca.crt, tls.crt and tls.key for localhost, 127.0.0.1 and ::1, unless good ones are there.',
  )
  .addOption(certDirFlag())
  .option('--name <host>', 'one more host name or address; may be repeated', repeatable)
  .addHelpText('after', '\nExample:\n  stagedoor certs --name host.docker.internal')
  .action(certs);

const HEADLINES: Record<LocalCertificates['made'], string> = {
  nothing: 'kept the certificate',
  leaf: 'wrote a new certificate under the same CA',
  authority: 'wrote a new CA and a certificate',
};

async function certs(options: { certDir: string; name?: string[] }): Promise<void> {
  const hadAuthority = fs.existsSync(path.join(options.certDir, 'ca.crt'));
  const { made, hosts, notAfter } = await ensureLocalCertificates(options.certDir, options.name ?? []);
  const [dir, until] = [printable(options.certDir, 200), notAfter.toISOString().slice(0, 10)];
  const names = printable(series(hosts, 'and'), 1000);
  process.stdout.write(`${HEADLINES[made]} in ${dir}, for ${names}, valid until ${until}\n`);
  if (made === 'authority' && hadAuthority) {
    process.stdout.write(
      'a cluster that trusted the earlier CA needs "stagedoor manifests --url" applied again\n',
    );
  }
}
