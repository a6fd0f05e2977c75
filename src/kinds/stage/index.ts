import { schema } from '../../kwok/stage.ts';
import { defineKind } from '../kind.ts';
import { check } from './check.ts';
import { needs } from './cluster/author.ts';
import { checkKwokPermissions } from './cluster/kwok-permissions.ts';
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
  cluster: { author: { field: 'spec', needs }, check: checkKwokPermissions },
});
