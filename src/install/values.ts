// The values of an installation: one set for the Helm chart, `manifests` and `operator`. The chart's values.yaml
// and values.schema.json are generated from this file. Users keep values in git, so a key may be added but never changed.
import * as z from 'zod';
import { dnsSubdomain, labelValue, qualifiedName } from '../core/names.ts';
import { series } from '../core/wording.ts';
import { QUANTITY_SUFFIX } from '../kubernetes/quantity.ts';
import { KWOK_VERSIONS, LATEST_KWOK } from '../kwok/releases.ts';
import { LOG_LEVELS, SERVE_DEFAULTS, TLS_VERSIONS } from '../webhook/defaults.ts';
import {
  DEFAULT_LIFETIMES,
  LONGEST_LIFETIME,
  SHORTEST_LEAF_LIFETIME,
  shortestCaLifetime,
  TLS_MODES,
} from '../webhook/tls/names.ts';
import { DEFAULT_NAMESPACE, type InCluster } from './settings.ts';

/** No image is published. This is the name that docs/installing.md builds. */
const LOCAL_IMAGE = 'stagedoor:local';

export const FAILURE_POLICIES = ['fail', 'ignore'] as const;
export const MAX_REPLICAS = 999;

// Helm checks values against a JSON schema, so formats are patterns, and ones that Go's regexp can read.
const NAME = '[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?';
const WORD = '[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?';

const matching = (pattern: string, advice: string): z.ZodString =>
  z.string().regex(new RegExp(`^(${pattern})$`), advice);

/** The API server takes any text as an image, and a pod that cannot start would block writes. */
export const imageSchema = matching(
  String.raw`[\w\[](/?[\w.:@\[\]-])*/?\w`,
  'give an image, such as registry.example.com/stagedoor:0.3.0',
).max(512);

const name = matching(NAME, dnsSubdomain.advice);
const key = matching(`(${NAME}/)?${WORD}`, qualifiedName.advice);
const labels = z.record(key, matching(`(${WORD})?`, labelValue.advice)).default({});
const annotations = z.record(key, z.string()).default({});
const whole = (least: number, most: number): z.ZodInt =>
  z.int(`write a whole number from ${least} to ${most}, with no quotes or unit`).min(least).max(most);

const seconds = (least: number): z.ZodOptional<z.ZodInt> => whole(least, LONGEST_LIFETIME).optional();

/** The pods have no capabilities, so they cannot listen below 1024. */
const port = whole(1024, 65_535);

/** A part of a Kubernetes object that is left to the API server to check. */
const unchecked = z.record(z.string(), z.unknown());

const quantity = z.union(
  [z.number().min(0), matching(String.raw`(\d+\.?\d*|\.\d+)${QUANTITY_SUFFIX}`, 'write 500m or 256Mi')],
  'write a quantity, such as 500m or 256Mi',
);
const quantities = z.record(key, quantity).optional();

const toleration = z.strictObject({
  key: z.string().optional(),
  operator: z.string().optional(),
  value: z.string().optional(),
  effect: z.enum(['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute']).optional(),
  tolerationSeconds: z.int().optional(),
});

const nodeSelectorTerm = z.strictObject({
  matchExpressions: z.array(unchecked).optional(),
  matchFields: z.array(unchecked).optional(),
});

const podAffinity = z.strictObject({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(unchecked).optional(),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(unchecked).optional(),
});

const affinity = z.strictObject({
  nodeAffinity: z
    .strictObject({
      requiredDuringSchedulingIgnoredDuringExecution: z
        .strictObject({ nodeSelectorTerms: z.array(nodeSelectorTerm).min(1) })
        .optional(),
      preferredDuringSchedulingIgnoredDuringExecution: z.array(unchecked).optional(),
    })
    .optional(),
  podAffinity: podAffinity.optional(),
  podAntiAffinity: podAffinity.optional(),
});

const spreadConstraint = z.looseObject({
  maxSkew: z.int().min(1),
  topologyKey: key,
  whenUnsatisfiable: z.enum(['ScheduleAnyway', 'DoNotSchedule']),
});

const podCount = z.union(
  [whole(0, MAX_REPLICAS), matching(String.raw`(100|\d\d?)%`, 'write a percentage, such as 50%')],
  'write a number of pods, or a percentage such as 50%',
);

const variable = z.strictObject({
  name: z.string().min(1),
  value: z.string().optional(),
  valueFrom: unchecked.optional(),
});

const peer = z.strictObject({
  ipBlock: z.strictObject({ cidr: z.string(), except: z.array(z.string()).optional() }).optional(),
  namespaceSelector: unchecked.optional(),
  podSelector: unchecked.optional(),
});

/** YAML reads a version without quotes as a number. */
const version = (versions: readonly string[]): z.ZodOptional<z.ZodType<string | number>> =>
  z
    .union([z.literal(versions), z.literal(versions.map(Number))], `write ${series(versions, 'or')}`)
    .optional();

const enabled = z.boolean().default(false);
const monitoring = z.strictObject({ enabled, labels }).prefault({});

export const valuesSchema = z.strictObject({
  image: imageSchema.default(LOCAL_IMAGE).describe('The image that you built from the Dockerfile.'),
  imagePullPolicy: z
    .enum(['IfNotPresent', 'Always', 'Never'])
    .default('IfNotPresent')
    .describe('IfNotPresent finds an image that was loaded into the nodes, whatever its tag.'),
  imagePullSecrets: z
    .array(z.union([name, z.strictObject({ name })], 'write the name of a Secret, or {name: NAME}'))
    .default([])
    .describe('Secrets in the namespace, as [{name: registry}] or [registry].'),
  replicas: whole(1, MAX_REPLICAS).default(2).describe('They spread over nodes where they can.'),

  failurePolicy: z
    .enum(FAILURE_POLICIES)
    .default('fail')
    .describe('With ignore, Stages and hooks are admitted unchecked while the webhook is down.'),
  timeoutSeconds: whole(1, 30)
    .default(5)
    .describe('How long the API server waits for the webhook. The costliest reviews need 4.'),
  warnOnly: z.boolean().default(false).describe('Refusals become warnings, and every webhook fails open.'),
  policy: z
    .union([unchecked, z.string()], 'write a map, with keys such as "rules:"')
    .optional()
    .describe('A policy (docs/policy.md), as a map or as the text of a file. A change rolls the pods.')
    .meta({ examples: [{ rules: { 'hook-action/timeout': 'warn' } }] }),
  kwokVersion: version(KWOK_VERSIONS)
    .describe(`The KWOK release to judge for, if not ${LATEST_KWOK} or the policy's.`)
    .meta({ examples: ['0.7'] }),
  logLevel: z
    .enum(LOG_LEVELS)
    .default(SERVE_DEFAULTS.logLevel)
    .describe("The least severe lines in the webhook's log."),
  kubeVersion: matching(
    String.raw`v?1\.(2[1-9]|[3-9]\d|[1-9]\d\d)([.+-].*)?`,
    'write "1.21" or later, in quotes',
  )
    .optional()
    .describe('The version of Kubernetes, which matters below 1.28. Helm and the operator ask the cluster.')
    .meta({ examples: ['1.27'] }),
  crds: z.boolean().default(true).describe('Install the ExecutionHook and HookAction CRDs.'),
  aggregatedRoles: z
    .boolean()
    .default(true)
    .describe('Add hooks to the roles view, edit and admin, as long as the check of pods/exec is enforced.'),

  tls: z
    .enum(TLS_MODES)
    .default('self-managed')
    .describe('Who issues the certificate: self-managed, service-ca (OpenShift) or cert-manager.'),
  tlsMinVersion: version(TLS_VERSIONS)
    .describe(`The oldest version of TLS to accept. It is ${SERVE_DEFAULTS.tlsMinVersion} by default.`)
    .meta({ examples: ['1.3'] }),
  leafLifetime: seconds(SHORTEST_LEAF_LIFETIME)
    .describe('Seconds for which a certificate is valid. With cert-manager, the default is 90 days.')
    .meta({ examples: [DEFAULT_LIFETIMES.leafLifetime] }),
  caLifetime: seconds(shortestCaLifetime(1))
    .describe('The same for the CA. With cert-manager, it must be more than twice leafLifetime.')
    .meta({ examples: [DEFAULT_LIFETIMES.caLifetime] }),
  caOverlap: seconds(1)
    .describe('Seconds between the steps of a CA rotation, with self-managed.')
    .meta({ examples: [DEFAULT_LIFETIMES.overlap] }),
  clientCa: z
    .string()
    .regex(/-----BEGIN CERTIFICATE-----/, 'give the certificate itself, in PEM')
    .optional()
    .describe('Accept only callers with a certificate from this CA. Read docs/security.md first.')
    .meta({ examples: ['-----BEGIN CERTIFICATE-----\n...\n'] }),

  port: port
    .default(SERVE_DEFAULTS.port)
    .describe('Where the API server calls the pods. Private GKE needs 10250.'),
  probePort: port.default(SERVE_DEFAULTS.probePort).describe('Plain HTTP, for probes and metrics.'),
  hostNetwork: z
    .boolean()
    .default(false)
    .describe('For a control plane that cannot reach pods. Each replica takes both ports of its node.'),
  resources: z
    .strictObject({ requests: quantities, limits: quantities })
    .default({ requests: { cpu: '50m', memory: '128Mi' }, limits: { memory: '512Mi' } })
    .describe(
      'A limit must be at least 512Mi, or 250m. CPU has none, since throttling would slow every write.',
    ),
  podSecurityContext: unchecked
    .default({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } })
    .describe("It has no user id: OpenShift assigns one, and elsewhere the image's own is used."),
  securityContext: unchecked
    .default({
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
      // Not on the pod, where containerd refuses a group without a user.
      runAsGroup: 65_532,
    })
    .describe("The container's. The kubelet takes only the user from the image, so this names its group."),
  nodeSelector: labels.describe('Labels of the nodes to use.'),
  tolerations: z
    .array(toleration)
    .default([])
    .describe('More tolerations. One for an unreachable or not-ready node wins over the built-in 20 s.'),
  tolerateControlPlane: z.boolean().default(true).describe("Tolerate the control plane's taints."),
  affinity: affinity.default({}).describe("The pods' affinity. avoidFakeNodes adds to it."),
  avoidFakeNodes: z
    .boolean()
    .default(true)
    .describe('Keep off nodes labelled type=kwok, where a pod turns ready with nothing running.'),
  topologySpreadConstraints: z
    .array(spreadConstraint)
    .default([])
    .describe('More constraints. One for kubernetes.io/hostname replaces the built-in one.'),
  podDisruptionBudget: z
    .strictObject({
      enabled: z.boolean().default(true),
      maxUnavailable: podCount.default(1),
      minAvailable: podCount.optional(),
    })
    .prefault({})
    .describe('How many pods a drain may take at once. A minAvailable replaces maxUnavailable.'),
  priorityClassName: matching(`(${NAME})?`, dnsSubdomain.advice)
    .default('')
    .describe('A high one keeps the pods running when a node is short of room.'),

  commonLabels: labels.describe('Labels for every object but the namespace, the CRDs and the pods.'),
  commonAnnotations: annotations.describe('Annotations for the same objects.'),
  podLabels: labels.describe("Labels for the webhook's pods."),
  podAnnotations: annotations.describe("Annotations for the webhook's pods."),

  extraArgs: z.array(z.string()).default([]).describe('More flags for "stagedoor serve".'),
  extraEnv: z.array(variable).default([]).describe('More environment variables.'),
  extraVolumes: z.array(z.looseObject({ name })).default([]).describe('More volumes.'),
  extraVolumeMounts: z
    .array(z.looseObject({ name, mountPath: z.string() }))
    .default([])
    .describe('Where to mount them.'),

  networkPolicy: z
    .strictObject({ enabled, from: z.array(peer).default([]) })
    .prefault({})
    .describe('Closes all ports but the two. "from" limits who may call the webhook: list the API servers.'),
  podMonitor: monitoring.describe("Has the Prometheus Operator scrape the webhook's pods."),
  prometheusRule: monitoring.describe('The alerts of monitoring/alerts.yaml, for the Prometheus Operator.'),

  global: z
    .looseObject({
      imageRegistry: matching(
        String.raw`([\w\[](/?[\w.:\[\]-])*/?)?`,
        'write a host, such as registry.example.com',
      ).nullish(),
    })
    .optional()
    .describe("Helm shares it with a parent chart. Its imageRegistry replaces the image's own.")
    .meta({ examples: [{ imageRegistry: 'registry.example.com' }] }),
  enabled: z
    .boolean()
    .optional()
    .describe("Not used here. It is for a parent chart's condition.")
    .meta({ examples: [true] }),
});

export type Values = z.infer<typeof valuesSchema>;

export const DEFAULT_VALUES: Values = valuesSchema.parse({});

export const DEFAULT_SETTINGS: InCluster = {
  ...DEFAULT_VALUES,
  policy: undefined,
  namespace: DEFAULT_NAMESPACE,
};
