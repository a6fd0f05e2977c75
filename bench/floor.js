// The least that a webhook on Node can do: parse the review, and admit it. Given a kubeconfig in JSON, it first asks
// the API server whether the author may exec into pods, as the validation of a hook must.
import fs from 'node:fs';
import https from 'node:https';

const [certDir, port, kubeconfig] = process.argv.slice(2);
const pair = { cert: fs.readFileSync(`${certDir}/tls.crt`), key: fs.readFileSync(`${certDir}/tls.key`) };
const mayExec = kubeconfig && accessReviewer(JSON.parse(fs.readFileSync(kubeconfig, 'utf8')));

const server = https.createServer({ ...pair, keepAliveTimeout: 120_000 }, (incoming, response) => {
  readJson(incoming, async ({ apiVersion, kind, request }) => {
    const allowed = mayExec && incoming.url.startsWith('/validate') ? await mayExec(request) : true;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed } }));
  });
});
server.listen(Number(port), '127.0.0.1');

function readJson(stream, use) {
  const chunks = [];
  stream.on('data', (chunk) => chunks.push(chunk));
  stream.on('end', () => use(JSON.parse(Buffer.concat(chunks).toString())));
}

function accessReviewer({ clusters: [{ cluster }], users: [{ user }] }) {
  const url = `${cluster.server}/apis/authorization.k8s.io/v1/subjectaccessreviews`;
  const options = {
    method: 'POST',
    agent: new https.Agent({ keepAlive: true, ca: fs.readFileSync(cluster['certificate-authority']) }),
    headers: { authorization: `Bearer ${user.token}`, 'content-type': 'application/json' },
  };
  return ({ namespace, userInfo: { username, groups } }) =>
    new Promise((resolve) => {
      const resourceAttributes = { namespace, verb: 'create', resource: 'pods', subresource: 'exec' };
      https
        .request(url, options, (reply) => readJson(reply, ({ status }) => resolve(status.allowed)))
        .end(JSON.stringify({ spec: { user: username, groups, resourceAttributes } }));
    });
}
