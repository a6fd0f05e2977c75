import { expect, it } from 'vitest';
import { WEBHOOK } from '../../../src/install/inventory.ts';
import { eventually } from '../../support/wait.ts';
import { describeOperator } from './scene.ts';

describeOperator(
  'Kubernetes 1.21, with admission webhooks switched off',
  (scene) => {
    it('gets an installation that fits its version, which the operator then keeps', async () => {
      const operator = await scene.startOperator();
      await scene.rollOut();
      await scene.inject(() => 'bundle');
      await operator.pending(0);
      await scene.patch(WEBHOOK.service, { spec: { selector: { never: 'true' } } });
      await eventually(async () => !(await scene.get(WEBHOOK.service)).spec.selector.never);
      await scene.atRest();
      expect(await scene.failurePolicies()).toBe('Fail,Fail');
      expect(operator.said('Failed').filter((line) => !line.includes('Binding'))).toEqual([]);
    });

    it('has status say that admission is off', async () => {
      const { status, stdout } = await scene.run('status');
      expect([status, stdout]).toEqual([1, expect.stringContaining('* admission is switched off')]);
    });
  },
  {
    version: '1.21.2',
    flags: [
      '--insecure-port=0',
      '--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook',
    ],
  },
);
