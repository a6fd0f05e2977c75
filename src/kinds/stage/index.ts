import { schema } from '../../kwok/stage.ts';
import { defineKind } from '../kind.ts';
import { check } from './check.ts';
import { cluster } from './cluster/index.ts';
import { defaults } from './defaults.ts';

export const stage = defineKind({
  group: 'kwok.x-k8s.io',
  version: 'v1alpha1',
  kind: 'Stage',
  resource: 'stages',
  namespaced: false,
  schema,
  specFields: ['spec'],
  judgesStatus: false,
  defaults,
  check,
  cluster,
});
