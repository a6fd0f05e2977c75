// The contents of manifests/: one kustomize folder for each way to install.
import { TLS_MODES } from '../../src/webhook/tls/names.ts';
import { ourCrds } from '../../src/install/crds.ts';
import { inCluster } from '../../src/install/installation.ts';
import { toYaml } from '../../src/install/manifest.ts';
import { IMAGE_ANNOTATION, operatorInstallation } from '../../src/install/operator-manifests.ts';
import { DEFAULT_SETTINGS } from '../../src/install/values.ts';

const NOTICE = '# Generated from src/install by "npm run generate". To change it, use a kustomize overlay.\n';

/** Has `images:` set the image that the operator installs as well, in any overlay. */
const IMAGE_FIELDS = {
  images: [
    {
      kind: 'Deployment',
      path: `spec/template/metadata/annotations/${IMAGE_ANNOTATION.replace('/', '\\/')}`,
    },
  ],
};

export function kustomizeFiles(): [string, string][] {
  return [
    kustomization('crds', { resources: ['crds.yaml'] }),
    file('crds/crds.yaml', ourCrds()),
    ...TLS_MODES.flatMap((tls) => [
      kustomization(tls, { resources: ['../crds', 'stagedoor.yaml'] }),
      file(`${tls}/stagedoor.yaml`, inCluster({ ...DEFAULT_SETTINGS, tls, crds: false })),
    ]),
    kustomization('operator', { resources: ['operator.yaml'], configurations: ['image-fields.yaml'] }),
    file('operator/operator.yaml', operatorInstallation(DEFAULT_SETTINGS)),
    file('operator/image-fields.yaml', [IMAGE_FIELDS]),
  ];
}

function kustomization(folder: string, fields: object): [string, string] {
  const type = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' };
  return file(`${folder}/kustomization.yaml`, [{ ...type, ...fields }]);
}

function file(path: string, objects: object[]): [string, string] {
  return [`manifests/${path}`, NOTICE + toYaml(objects)];
}
