// A Stage among the cluster's others, at `kubectl apply`.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MAX_COMPARED } from '../../src/admission/limits.ts';
import { IGNORE_ANNOTATION } from '../../src/admission/verdict.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { nameOf, rowsOf, stagesOf } from '../behaviour/rows.ts';
import { findingsIn } from '../offline/checking.ts';
import { auditOfOurCalls, customKind, ourAccount } from '../support/asking.ts';
import { mustApply } from '../support/manifests.ts';
import { CRDS, named, STAGES } from '../support/objects.ts';
import { installCrds, register } from '../support/register.ts';
import { review } from '../support/review.ts';
import { serve, type Served } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const audit = auditOfOurCalls();

const PENDING = [{ key: '.status.phase', operator: 'In', values: ['Pending'] }];
const ending = (name: string, phase: string, matchLabels?: object) =>
  named(
    name,
    stage({
      selector: { matchLabels, matchExpressions: PENDING },
      steps: undefined,
      next: { statusTemplate: `phase: ${phase}` },
    }),
  );
const [START, FAIL] = [ending('a-start', 'Running'), ending('b-fail', 'Failed', { fail: 'true' })];
const ignoring = (rule: string, object) => ({
  ...object,
  metadata: { ...object.metadata, annotations: { [IGNORE_ANNOTATION]: rule } },
});

const OUT_OF_TIME = /in time|worker (hung|was busy)/;
const TIE = expect.stringMatching(/a-start.*\[simulate\/tie\]$/);
const notCompared = (reason: string) => expect.stringMatching(`${reason}.*\\[simulate/not-compared\\]$`);
const rulesIn = (lines: string[]) =>
  [...new Set(lines.join().match(/(?<=\[)simulate\/[\w-]+(?=\])/g))].sort();

describeWithCluster(
  'comparing Stages',
  (server) => {
    /** The API server calls the first replica. The second is called by the tests, and has a policy. */
    let first: Served;
    let second: Served;

    const removeStages = () => server.must('DELETE', STAGES);
    const askSecond = async (object: object) =>
      (await second.post('/validate', review(object))).body.response;

    /** A slow machine may run out of time, which says nothing of the Stage. */
    const create = (object) =>
      eventually(async () => {
        const { status, warnings, body } = await server.request('POST', STAGES, object);
        if (!OUT_OF_TIME.test(warnings.join())) return { status, warnings, body };
        await server.must('DELETE', `${STAGES}/${nameOf(object)}`);
        return false;
      });

    /** Stores Stages unjudged, as if they were there before stagedoor. */
    async function storeUnjudged(stages: Iterable<object>) {
      for (const object of stages)
        await server.must('POST', STAGES, {
          ...object,
          metadata: { ...object.metadata, labels: { old: 'true' } },
        });
    }

    beforeAll(async () => {
      const policy = path.join(server.folder, 'policy.yaml');
      fs.writeFileSync(policy, 'rules: { simulate/tie: deny, simulate/not-compared: deny }');
      const kubeconfig = `--kubeconfig=${await ourAccount(server)}`;
      [first, second] = await Promise.all([
        serve({ args: ['--cluster', kubeconfig] }),
        serve({ args: ['--cluster', kubeconfig, `--policy=${policy}`] }),
      ]);
      await register(server, first);
      const objectSelector = { matchExpressions: [{ key: 'old', operator: 'DoesNotExist' }] };
      for (const phase of ['mutating', 'validating']) {
        const at = `/apis/admissionregistration.k8s.io/v1/${phase}webhookconfigurations/stagedoor`;
        const { webhooks } = await server.must('GET', at);
        await server.must('PATCH', at, { webhooks: webhooks.map((one) => ({ ...one, objectSelector })) });
      }
      await eventually(() => storeUnjudged([stage({ next: { statusTemplate: '{{' } })]));
      await removeStages();
    });
    afterEach(removeStages);
    afterAll(() => Promise.all([first.stop(), second.stop()]));

    it('warns the second of two that tie in one kubectl apply, and counts it', async () => {
      const folder = fs.mkdtempSync(path.join(server.folder, 'stages-'));
      for (const object of [START, FAIL])
        fs.writeFileSync(path.join(folder, `${nameOf(object)}.json`), JSON.stringify(object));
      const { status, stderr } = await eventually(async () => {
        await removeStages();
        const result = await server.kubectl(['apply', '-f', folder]);
        return !OUT_OF_TIME.test(result.stderr) && result;
      });
      expect([status, ...stderr.trim().split('\n')]).toEqual([0, TIE]);
      expect(await first.metrics()).toContain(
        'stagedoor_findings_total{rule="simulate/tie",outcome="warned"}',
      );
    });

    it('sees at once what another replica admitted, and refuses under no policy', async () => {
      await eventually(async () => !(await askSecond(FAIL)).warnings);
      await create(START);
      expect(await askSecond(FAIL)).toMatchObject({ allowed: true, warnings: [TIE] });
    });

    it('heeds the ignore annotation', async () => {
      await create(START);
      expect(await create(ignoring('simulate/tie', FAIL))).toMatchObject({ status: 201, warnings: [] });
    });

    it('compares a changed Stage with the others, and not with what it was', async () => {
      await storeUnjudged([START]);
      await create(FAIL);
      const change = (spec) => server.request('PATCH', `${STAGES}/b-fail?dryRun=All`, { spec });
      await expect.poll(() => change({ weight: 1 })).toMatchObject({ status: 200, warnings: [] });
      await expect
        .poll(() => change({ delay: { durationMilliseconds: 1 } }))
        .toMatchObject({ warnings: [TIE] });
    });

    it('plays on the schema that a CRD has now, whatever the worker was sent before', async () => {
      const crdWith = (mode: object) => {
        const spec = { type: 'object', properties: { mode: { type: 'string', ...mode } } };
        const status = { type: 'object', properties: { phase: { type: 'string' } } };
        return customKind(
          'example.com',
          'Disk',
          { properties: { spec, status } },
          { subresources: { status: {} } },
        );
      };
      const disk = (name: string, phase: string, ...terms: object[]) => {
        const selector = { matchExpressions: [{ key: '.status.phase', operator: 'DoesNotExist' }, ...terms] };
        const next = { statusTemplate: `phase: ${phase}` };
        const resourceRef = { apiGroup: 'example.com/v1', kind: 'Disk' };
        return named(name, stage({ resourceRef, selector, steps: undefined, next }));
      };
      const fast = disk('b-fail', 'Failed', { key: '.spec.mode', operator: 'In', values: ['fast'] });
      const tieOf = async () =>
        (await askSecond(fast)).warnings?.find((line) => line.endsWith('[simulate/tie]'));
      await server.must('POST', CRDS, crdWith({}));
      await storeUnjudged([disk('a-start', 'Ready')]);
      await expect.poll(tieOf, { timeout: 30_000 }).toContain('on a Disk with spec.mode=fast, ');
      await server.must('PATCH', `${CRDS}/disks.example.com`, crdWith({ default: 'fast' }));
      await expect.poll(tieOf, { timeout: 30_000 }).toContain('on a Disk, ');
      await expect.poll(() => askSecond(FAIL)).toEqual({ uid: expect.any(String), allowed: true });
      await expect.poll(tieOf).toContain('on a Disk, ');
    });

    it('lists nothing for a refused Stage, nor for an update that leaves spec alone', async () => {
      await create(START);
      const { body: stored } = await create(FAIL);
      const calls = await audit.callsDuring(async () => {
        expect((await askSecond(stage({ weight: -1 }))).allowed).toBe(false);
        const update = review({ ...stored, metadata: { name: 'b-fail' } }, { oldObject: stored });
        expect((await first.post('/validate', update)).body.response.warnings).toBeUndefined();
      });
      expect(calls).not.toContain('list stages');
      expect(await audit.callsDuring(() => askSecond(FAIL))).toContain('list stages');
    });

    describe('admits a Stage with one warning', () => {
      const expectOneWarning = (reason: string) =>
        expect
          .poll(() => askSecond(FAIL), { timeout: 30_000 })
          .toMatchObject({ allowed: true, warnings: [notCompared(reason)] });

      it('if the webhook may not list Stages, unless that is ignored', async () => {
        const role = '/apis/rbac.authorization.k8s.io/v1/clusterroles/stagedoor';
        const { rules } = await server.must('GET', role);
        onTestFinished(async () => {
          await server.must('PATCH', role, { rules });
          await eventually(async () => !(await askSecond(FAIL)).warnings);
        });
        await server.must('PATCH', role, {
          rules: rules.filter(({ resources }) => !resources.includes('stages')),
        });
        await expectOneWarning('may not list');
        expect((await askSecond(ignoring('simulate/not-compared', FAIL))).warnings).toBeUndefined();
      });

      it('if the cluster has too many Stages', async () => {
        await storeUnjudged(
          Array.from({ length: MAX_COMPARED + 1 }, (_, index) => named(`s-${index}`, START)),
        );
        await expectOneWarning(`more than ${MAX_COMPARED}`);
      });

      it('if they are too large', async () => {
        const large = stage({ next: { statusTemplate: `message: ${'a'.repeat(1_400_000)}` } });
        await storeUnjudged(Array.from({ length: 7 }, (_, index) => named(`s-${index}`, large)));
        await expectOneWarning('8 MiB');
      });

      it('if another is too costly to play', async () => {
        const key = '[range(1e9)] | length';
        await storeUnjudged([stage({ selector: { matchExpressions: [{ key, operator: 'Exists' }] } })]);
        await expectOneWarning('limit');
      });

      it('if another is broken', async () => {
        await storeUnjudged([stage({ selector: { matchExpressions: [{ key: '.[', operator: 'Exists' }] } })]);
        await expectOneWarning('');
      });
    });

    it('finds the bad example of simulate/not-compared, and nothing in the good one', async () => {
      const { bad, good } = catalogue.get('simulate/not-compared')!;
      const warningsIn = async ({ items: [other, last] }) => {
        await removeStages();
        await storeUnjudged([other]);
        return rulesIn((await create(last)).warnings);
      };
      expect([await warningsIn(bad), await warningsIn(good)]).toEqual([['simulate/not-compared'], []]);
    });

    it('needs no Stage CRD to start with', async () => {
      await server.must('DELETE', `${CRDS}/stages.kwok.x-k8s.io`);
      await eventually(async () => (await server.request('GET', STAGES)).status === 404);
      await expect
        .poll(() => askSecond(FAIL), { timeout: 30_000 })
        .toEqual({ uid: expect.any(String), allowed: true });
      await installCrds(server);
      await eventually(() => storeUnjudged([START]));
      await expect.poll(() => askSecond(FAIL), { timeout: 30_000 }).toMatchObject({ warnings: [TIE] });
    });

    it.each(rowsOf('sets'))(
      'says of $name, one Stage at a time, what check says of it whole',
      async (row) => {
        const stages = stagesOf(row);
        const crds = row.crd ? [row.crd] : [];
        for (const crd of crds) await mustApply(server, crd);
        const warnings: string[] = [];
        for (const object of stages) {
          const reply = await create(object);
          expect(reply.status).toBe(201);
          warnings.push(...reply.warnings);
        }
        const checked = await findingsIn(
          JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [...crds, ...stages] }),
        );
        expect(rulesIn(warnings)).toEqual(rulesIn(checked.map(({ finding }) => `[${finding.rule.id}]`)));
      },
    );
  },
  { flags: audit.flags },
);
