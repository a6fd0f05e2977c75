// OpenShift's service CA and cert-manager are played here, by what each is known to write.
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  crossSign,
  type Issued,
  makeAuthority,
  makeLeaf,
  mountLikeKubelet,
  servedLeaf,
} from '../support/certificates.ts';
import { CONFIGURATIONS, install, type Installation } from '../support/installation.ts';
import type { Served } from '../support/stagedoor.ts';
import { failuresDuring } from '../support/traffic.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

describeWithCluster('an installation with an injector', (server) => {
  let installation: Installation;
  let pod: Served;
  let ca: Issued;

  const mountedSecret = () => installation.pod.volumes.find(({ secret }) => secret).secret.secretName;

  /** Installs into a namespace named after the mode, and starts one pod with a leaf for `hostOf()`. */
  function installed(mode: string, hostOf: () => string, inject: (bundle: string) => Promise<void>) {
    beforeAll(async () => {
      installation = await install(server, mode, mode);
      ca = await makeAuthority();
      const certDir = path.join(server.folder, mode);
      mountLikeKubelet(certDir, await makeLeaf(ca, hostOf()));
      pod = await installation.startPod({ certDir });
      server.services.route(mode, 'stagedoor', [pod.port]);
      await inject(ca.cert);
    });

    afterAll(async () => {
      await pod.stop();
      for (const configuration of CONFIGURATIONS) await server.must('DELETE', configuration);
    });

    it('reads the folder at which the Secret is mounted', () => {
      const [{ args, volumeMounts }] = installation.pod.containers;
      const volume = installation.pod.volumes.find(({ secret }) => secret);
      // The kubelet never updates a `subPath`.
      const { mountPath, subPath } = volumeMounts.find(({ name }) => name === volume.name);
      expect([args.includes(`--cert-dir=${mountPath}`), subPath]).toEqual([true, undefined]);
    });

    it('leaves the injected bundle alone when it is applied again, either way', async () => {
      for (const flags of [[], ['--server-side']]) {
        await installation.apply(...flags);
        expect(new Set(await installation.bundles())).toEqual(new Set([ca.cert]));
      }
    });
  }

  async function mount(leaf: Issued, chain = '') {
    mountLikeKubelet(pod.certDir, { cert: leaf.cert + chain, key: leaf.key });
    await eventually(async () => (await servedLeaf(pod.port)) === leaf.cert);
  }

  describe("OpenShift's service CA", () => {
    const HOST = 'stagedoor.service-ca.svc';

    /** By a plain update, and only where the annotation asks for it. */
    async function inject(bundle: string) {
      for (const configuration of CONFIGURATIONS) {
        const found = await server.must('GET', configuration);
        expect(found.metadata.annotations['service.beta.openshift.io/inject-cabundle']).toBe('true');
        for (const { clientConfig } of found.webhooks) clientConfig.caBundle = btoa(bundle);
        await server.must('PUT', `${configuration}?fieldManager=service-ca-operator`, found);
      }
    }

    /** The two halves of a rotation, which may come in either order. */
    async function rotation() {
      const [old, next] = [ca, await makeAuthority()];
      ca = next;
      return {
        certificate: async () => mount(await makeLeaf(next, HOST), (await crossSign(next, old)).cert),
        bundle: async () => inject(next.cert + (await crossSign(old, next)).cert),
      };
    }

    installed('service-ca', () => HOST, inject);

    it('mounts the Secret that the Service asks for', () => {
      const { annotations } = installation.find('Service').metadata;
      expect(annotations['service.beta.openshift.io/serving-cert-secret-name']).toBe(mountedSecret());
    });

    it.each([
      ['certificate', 'bundle'],
      ['bundle', 'certificate'],
    ])('fails no write through a rotation in which the %s comes before the %s', async (first, second) => {
      const halves = await rotation();
      const failures = await failuresDuring(server, async (someWrites) => {
        await halves[first]();
        await someWrites();
        await halves[second]();
      });
      expect(failures).toEqual([]);
    });

    it('does fail writes if the CA is replaced with no overlap, so the count of none means something', async () => {
      const failures = await failuresDuring(server, async () =>
        mount(await makeLeaf(await makeAuthority(), HOST)),
      );
      expect(failures.at(-1)).toContain('certificate signed by unknown authority');
    });
  });

  describe('cert-manager', () => {
    const certificate = () =>
      installation.objects.find(
        ({ kind, spec }) => kind === 'Certificate' && spec.secretName === mountedSecret(),
      );

    /** By forced server-side apply, and only where the annotation names the mounted Certificate. */
    async function inject(bundle: string) {
      for (const configuration of CONFIGURATIONS) {
        const { apiVersion, kind, metadata, webhooks } = await server.must('GET', configuration);
        expect(metadata.annotations['cert-manager.io/inject-ca-from']).toBe(
          `cert-manager/${certificate().metadata.name}`,
        );
        const bundles = webhooks.map(({ name }) => ({ name, clientConfig: { caBundle: btoa(bundle) } }));
        const applied = { apiVersion, kind, metadata: { name: metadata.name }, webhooks: bundles };
        const contentType = 'application/apply-patch+yaml';
        await server.must('PATCH', `${configuration}?fieldManager=cainjector&force=true`, applied, {
          contentType,
        });
      }
    }

    installed('cert-manager', () => certificate().spec.dnsNames[0], inject);

    it('fails no write through a renewal', async () => {
      const renewed = await makeLeaf(ca, certificate().spec.dnsNames[0]);
      expect(await failuresDuring(server, () => mount(renewed))).toEqual([]);
    });

    it('fails no write when the CA is renewed, since it keeps its key', async () => {
      const authority = installation.objects.find(({ spec }) => spec?.isCA);
      expect(authority.spec.privateKey.rotationPolicy).toBe('Never');
      const renewed = await crossSign(ca, ca);
      const failures = await failuresDuring(server, async (someWrites) => {
        await inject(renewed.cert);
        await someWrites();
        await mount(await makeLeaf(renewed, certificate().spec.dnsNames[0]));
      });
      expect(failures).toEqual([]);
    });
  });
});
