// `npm run cluster`: a real API server with the webhook registered, to play with until Ctrl-C.
// Flags go on to `serve`.
import { stopSignal } from '../src/cli/signals.ts';
import { messageOf } from '../src/core/wording.ts';
import { startApiServer } from '../test/support/api-server.ts';
import { findBinaries } from '../test/support/binaries.ts';
import { register } from '../test/support/register.ts';
import { serve } from '../test/support/stagedoor.ts';

try {
  console.log('Starting etcd and kube-apiserver...');
  const server = await startApiServer();
  const webhook = await serve({
    args: ['--cluster', `--kubeconfig=${server.kubeconfig}`, ...process.argv.slice(2)],
  });
  await register(server, webhook);
  webhook.child.stdout?.pipe(process.stdout);
  console.log(`
The API server is up, with the webhook registered. It has no kubelet and no KWOK, so nothing runs.
From this folder, in another terminal:

  export KUBECONFIG=${server.kubeconfig}
  alias kubectl=${findBinaries().kubectl}
  kubectl apply -f examples/stage/bad.yaml
  kubectl apply -f examples/among/pod-ready.yaml -f examples/among/bad-image.yaml

Ctrl-C stops it and removes its data.
`);
  await stopSignal();
  await Promise.all([webhook.stop(), server.stop()]);
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exit(2);
}
