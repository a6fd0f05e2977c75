// One kubeconfig for us and for kubectl, against a real API server.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/cluster/cluster.ts';
import { crossSign, makeAuthority, makeLeaf } from '../support/certificates.ts';
import { HAS_TERMINAL, onTerminal } from '../support/terminal.ts';
import { temporaryFolder } from '../support/tether.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const folder = temporaryFolder();
afterAll(() => folder.remove());
const read = (name) => fs.readFileSync(path.join(folder.path, name), 'utf8');
function write(name, content) {
  fs.writeFileSync(path.join(folder.path, name), content, { mode: 0o700 });
  return path.join(folder.path, name);
}

/** Under this name, which never resolves, the API server shows a certificate from an intermediate CA. */
const HOST = 'api.stagedoor.invalid';
const root = await makeAuthority();
const intermediate = await crossSign(await makeAuthority(), root);
const serving = await makeLeaf(intermediate, HOST);
const flags = [
  `--tls-sni-cert-key=${write('sni.crt', serving.cert + intermediate.cert)},${write('sni.key', serving.key)}:${HOST}`,
  `--client-ca-file=${write('root.crt', root.cert)}`,
];

const EXEC = 'client.authentication.k8s.io/v1';
const SELF_REVIEWS = { apiVersion: 'authentication.k8s.io/v1', resource: 'selfsubjectreviews' };
const whoAmI = async (client) => (await client.create(SELF_REVIEWS, {})).status.userInfo;

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

describeWithCluster(
  'a kubeconfig',
  (server) => {
    function configWith({ cluster = {}, user = undefined, strays = {} }) {
      const config = JSON.parse(fs.readFileSync(server.kubeconfig, 'utf8'));
      Object.assign(config.clusters[0].cluster, cluster);
      config.users[0].user = user ?? config.users[0].user;
      for (const [list, entries] of Object.entries(strays)) config[list].unshift(...entries);
      return write(randomUUID(), JSON.stringify(config));
    }

    function clientWith(parts, env = {}) {
      const client = connect({ kubeconfig: configWith(parts), env: { PATH: process.env.PATH, ...env } });
      onTestFinished(() => client.close());
      return client;
    }

    async function kubectlIs(parts) {
      const { stdout } = await server.kubectl(['auth', 'whoami', '-ojson'], {
        kubeconfig: configWith(parts),
      });
      return JSON.parse(stdout).status.userInfo;
    }

    async function expectLikeKubectl(parts, expected = { username: 'admin' }) {
      const ours = await whoAmI(clientWith(parts));
      expect(ours).toMatchObject(expected);
      expect(ours).toEqual(await kubectlIs(parts));
    }

    const trusting = ({ cert }) => ({
      'certificate-authority': write(randomUUID(), cert),
      'tls-server-name': HOST,
    });

    it('may trust an intermediate CA alone, and then trusts no other', async () => {
      await expectLikeKubectl({ cluster: trusting(intermediate) });
      const sibling = await crossSign(await makeAuthority(), root);
      await expect(whoAmI(clientWith({ cluster: trusting(sibling) }))).rejects.toThrow('issuer certificate');
    });

    it('may hold unfinished entries that are not chosen', () =>
      expectLikeKubectl({
        strays: {
          contexts: [
            { name: 'a', context: { cluster: '', user: '' } },
            { name: 'b', context: null },
          ],
          clusters: [{ name: 'a', cluster: { server: '' } }],
          users: [{ name: 'a', user: { exec: { args: null } } }],
        },
      }));

    it('impersonates with groups, a uid and extras', () => {
      const as = {
        as: 'zoë',
        'as-uid': '7',
        'as-groups': ['a, b', '開発'],
        'as-user-extra': { 'x.io/k': ['1', '2'] },
      };
      const groups = ['a, b', '開発', 'system:authenticated'];
      return expectLikeKubectl(
        { user: { token: server.tokenOf('admin'), ...as } },
        { username: 'zoë', uid: '7', groups, extra: { 'x.io/k': ['1', '2'] } },
      );
    });

    const far = () => ({ ...trusting(intermediate), server: `https://${HOST}:${new URL(server.url).port}` });

    /** Whatever a proxy is asked for, it leads to the test's API server. */
    function tunnel(socket) {
      const upstream = net.connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {});
      socket
        .on('error', () => {})
        .pipe(upstream)
        .pipe(socket);
    }

    function proxying(proxy, asked) {
      return proxy.on('connect', ({ url }, socket) => {
        asked.push(url);
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        tunnel(socket);
      });
    }

    it("gives an https:// proxy the cluster's CA and server name", async () => {
      const asked = [];
      const through = async (leaf) => ({
        cluster: {
          ...far(),
          'proxy-url': `https://localhost:${await listening(proxying(https.createServer(leaf), asked))}`,
        },
      });
      await expectLikeKubectl(await through(serving));
      expect(new Set(asked)).toEqual(new Set([new URL(far().server).host]));
      const stranger = await through(await makeLeaf(await makeAuthority(), HOST));
      await expect(whoAmI(clientWith(stranger))).rejects.toThrow('certificate');
    });

    it('lets a socks5:// proxy resolve the name of the server', async () => {
      const asked = [];
      const proxy = net.createServer(async (socket) => {
        await once(socket, 'data');
        socket.write(Buffer.of(5, 0));
        const [request] = await once(socket, 'data');
        asked.push(request.subarray(5, -2).toString());
        socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        tunnel(socket);
      });
      await expectLikeKubectl({
        cluster: { ...far(), 'proxy-url': `socks5://127.0.0.1:${await listening(proxy)}` },
      });
      expect(new Set(asked)).toEqual(new Set([HOST]));
    });

    it('prefers tokenFile to token, which serves while the file is empty', async () => {
      const token = server.tokenOf('admin');
      await expectLikeKubectl({ user: { token: 'stale', tokenFile: write('fresh', token) } });
      await expectLikeKubectl({ user: { token, tokenFile: write('blank', '') } });
      await expectLikeKubectl({ user: { token, tokenFile: 'absent' } });
    });

    it('goes through HTTPS_PROXY on one connection, but not to loopback', async () => {
      const tunnels = [];
      const proxy = proxying(http.createServer(), tunnels);
      const env = { HTTPS_PROXY: `127.0.0.1:${await listening(proxy)}`, NO_PROXY: '10.0.0.0/8' };
      const proxied = clientWith({ cluster: far() }, env);
      for (const client of [proxied, proxied, clientWith({}, env)])
        expect((await whoAmI(client)).username).toBe('admin');
      expect(tunnels).toEqual([new URL(far().server).host]);
    });

    it('rereads a token file once the old token is refused', async () => {
      write('token', 'expired\n');
      const client = clientWith({ user: { tokenFile: 'token' } });
      await expect(whoAmI(client)).rejects.toThrow("does not accept stagedoor's credentials");
      write('token', `${server.tokenOf('admin')}\n`);
      expect((await whoAmI(client)).username).toBe('admin');
    });

    it('uses an oidc token until it expires, and then says what to do', async () => {
      const accounts = '/api/v1/namespaces/default/serviceaccounts';
      await server.must('POST', accounts, { metadata: { name: 'jwt' } });
      const { token, expirationTimestamp } = (
        await server.must('POST', `${accounts}/jwt/token`, { spec: {} })
      ).status;
      const config = {
        'id-token': token,
        'refresh-token': 'r',
        'client-id': 'c',
        'idp-issuer-url': server.url,
      };
      const client = clientWith({ user: { 'auth-provider': { name: 'oidc', config } } });
      expect((await whoAmI(client)).username).toBe('system:serviceaccount:default:jwt');
      vi.setSystemTime(Date.parse(expirationTimestamp) + 1000);
      onTestFinished(() => void vi.useRealTimers());
      await expect(whoAmI(client)).rejects.toThrow(
        /id-token in the kubeconfig has expired; run a kubectl command/,
      );
    });

    describe('with an exec plugin', () => {
      /** A script beside the kubeconfig, which runs `before` and then prints a credential. */
      function plugin(before, status = { token: server.tokenOf('admin') }, more = {}) {
        const credential = JSON.stringify({ apiVersion: EXEC, kind: 'ExecCredential', status });
        const name = randomUUID();
        write(name, `#!/bin/sh\ncd "$(dirname "$0")"\n${before}\nprintf %s "$1"\n`);
        const exec = {
          apiVersion: EXEC,
          command: `./${name}`,
          args: [credential],
          interactiveMode: 'IfAvailable',
        };
        return { exec: { ...exec, ...more } };
      }

      it('finds it beside the file, and tells it what kubectl does', async () => {
        const more = { provideClusterInfo: true, env: [{ name: 'OUT', value: 'info' }] };
        const user = plugin('echo "$KUBERNETES_EXEC_INFO" >>"$OUT"', undefined, more);
        const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'a' } }];
        await expectLikeKubectl({ user, cluster: { ...trusting(root), extensions } });
        const [ours, kubectls] = read('info')
          .split('\n', 2)
          .map((line) => JSON.parse(line));
        expect(ours).toEqual(kubectls);
      });

      it('takes YAML from it', () => {
        const status = `{token: ${server.tokenOf('admin')}, expirationTimestamp: 2099-01-01T00:00:00Z}`;
        const args = [`apiVersion: ${EXEC}\nkind: ExecCredential\nstatus: ${status}\n`];
        return expectLikeKubectl({ user: plugin('', undefined, { args }) });
      });

      it('takes JSON that is indented with tabs', () => {
        const credential = {
          apiVersion: EXEC,
          kind: 'ExecCredential',
          status: { token: server.tokenOf('admin') },
        };
        return expectLikeKubectl({
          user: plugin('', undefined, { args: [JSON.stringify(credential, null, '\t')] }),
        });
      });

      it('takes a client certificate from it', async () => {
        const { cert, key } = await makeLeaf(root, 'ada');
        const user = plugin('', { clientCertificateData: cert, clientKeyData: key });
        await expectLikeKubectl({ user }, { username: 'ada' });
      });

      it('runs it once for many calls, and again when its token expires', async () => {
        const expiry = new Date(Date.now() + 600_000);
        const status = { token: server.tokenOf('admin'), expirationTimestamp: expiry.toISOString() };
        const client = clientWith({ user: plugin('printf x >>runs', status) });
        await Promise.all([1, 2, 3].map(() => whoAmI(client)));
        onTestFinished(() => void vi.useRealTimers());
        for (const [offset, runs] of [
          [-1000, 'x'],
          [1000, 'xx'],
        ]) {
          vi.setSystemTime(expiry.getTime() + offset);
          await whoAmI(client);
          expect(read('runs')).toBe(runs);
        }
      });

      it('passes over it if the user has a token', () =>
        expectLikeKubectl({ user: { ...plugin('exit 1'), token: server.tokenOf('admin') } }));

      it.each([
        ['echo session over >&2; exit 1', {}, /credentials for the cluster: session over \(.* status 1\)$/],
        ['echo hunter2', {}, /^(?!.*hunter2).*printed no ExecCredential/],
        ['', { command: './absent', installHint: 'Install it first' }, /ENOENT.*Install it first$/],
        ['', { interactiveMode: 'Always' }, /standard input is no terminal/],
      ])('says why it failed (%#)', (before, more, message) =>
        expect(whoAmI(clientWith({ user: plugin(before, undefined, more) }))).rejects.toThrow(message),
      );

      it('does not wait for it past the time-out of a call', async () => {
        const client = clientWith({ user: plugin('exec sleep 60') });
        await expect(client.create(SELF_REVIEWS, {}, { timeoutMs: 100 })).rejects.toThrow(
          'cannot get credentials for the cluster: timed out',
        );
      });

      it.runIf(HAS_TERMINAL)('gives it the terminal for its prompt', async () => {
        const user = plugin('test -t 0 && test -t 2 && echo "Password? $KUBERNETES_EXEC_INFO" >&2');
        const output = await onTerminal(['audit', `--kubeconfig=${configWith({ user })}`]);
        expect(output).toMatch(/Password\? .*"interactive":true/);
      });
    });

    it('makes a call again after a 5xx with Retry-After', async () => {
      // The API server turns a webhook's retryAfterSeconds into that header.
      let refusals = Infinity;
      const webhook = https.createServer(await makeLeaf(root), async (request, reply) => {
        const { apiVersion, kind, request: asked } = await json(request);
        const status = { code: 503, details: { retryAfterSeconds: 1 } };
        reply.setHeader('content-type', 'application/json').setHeader('connection', 'close');
        reply.end(
          JSON.stringify({
            apiVersion,
            kind,
            response: { uid: asked.uid, allowed: refusals-- <= 0, status },
          }),
        );
      });
      const clientConfig = {
        url: `https://127.0.0.1:${await listening(webhook)}`,
        caBundle: btoa(root.cert),
      };
      const rules = [
        { apiGroups: [''], apiVersions: ['v1'], resources: ['secrets'], operations: ['CREATE'] },
      ];
      await server.must('POST', '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations', {
        metadata: { name: 'busy' },
        webhooks: [
          {
            name: 'busy.example.com',
            clientConfig,
            rules,
            sideEffects: 'None',
            admissionReviewVersions: ['v1'],
          },
        ],
      });
      const secret = { metadata: { generateName: 'a' } };
      await eventually(
        async () =>
          (await server.request('POST', '/api/v1/namespaces/default/secrets', secret)).status === 503,
      );

      refusals = 1;
      const statuses = [];
      const client = connect({ kubeconfig: server.kubeconfig, onCall: (_, status) => statuses.push(status) });
      await client.create({ apiVersion: 'v1', resource: 'secrets', namespace: 'default' }, secret);
      expect(statuses).toEqual([503, 201]);
    });
  },
  { flags },
);
