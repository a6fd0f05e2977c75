import { describe, expect, it } from 'vitest';
import { stagePatching } from '../../../../src/kinds/stage/example.ts';
import { findingsOf } from '../../../support/review.ts';
import { BACKUP, DEPLOYMENT, finding, findings, JOB, NODE, SERVICE, WIDGET } from './support.ts';

/** In a comment, where what is printed does not matter. */
const reading = (actions, options?) => findings(`# ${actions}`, options);

describe('a template that does not compile', () => {
  it.each([
    ['\n\n  a: {{ toYaml . }}', {}, '3:9: unknown function "toYaml"; KWOK calls it YAML'],
    ['# {{ Qoute . }}', {}, 'did you mean Quote?'],
    ['a: {{ PodIP }}', NODE, 'only where resourceRef is apiGroup v1, kind Pod'],
    ['a: {{ NodeIP }}', { apiGroup: '' }, 'kind Pod or Node'],
    ['a: {{ NodeNmae }}', NODE, 'did you mean NodeName?'],
    ['a: {{ Shrad }}', { forked: ['Shard'] }, 'did you mean Shard?'],
    ['a: {{ constructor }}', {}, 'use a function of Go, Sprig or KWOK'],
    ['a: {{ if . }}', {}, '1:4: the if opened on line 1 is never closed'],
  ])('is refused: %j', (text, options, words) => {
    expect(findings(text, options)).toEqual([finding('deny template', words)]);
  });
});

describe('a field that the value cannot have', () => {
  it.each([
    ['{{ .Spec.NodeName }}', 'write .spec'],
    ['{{ .Values.image }}', 'only Helm has it'],
    ['{{ .Now }}', 'Now is a function'],
    ['{{ .kind }}', 'so write Pod'],
    ['{{ .name }}', 'did you mean .metadata.name?'],
    ['{{ .status.podIp }}', '1:13: a PodStatus has no "podIp"'],
    ['{{ range .spec.containers }}{{ .status.startTime }}{{ end }}', 'write $.status.startTime'],
    ['{{ range .spec.containers }}{{ $.image }}{{ end }}', 'write .image'],
    ['{{ range $i, $c := .spec.containers }}{{ $c.imag }}{{ end }}', 'write .image'],
    ['{{ with .status }}{{ else }}{{ .phase }}{{ end }}', 'did you mean .status.phase?'],
    ['{{ $s := .spec }}{{ $s.nodename }}', 'write .nodeName'],
    ['{{ (index .spec.containers 0).Name }}', 'a Container has no "Name"'],
    ['{{ (first .spec.containers).nmae }}', 'write .name'],
    ['{{ index .spec "contianers" }}', 'did you mean .containers?'],
    ['{{ dig "metadata" "lables" "a" "" . }}', 'did you mean .labels?'],
    ['{{ (.spec.securityContext | default dict).runAsUsr }}', 'write .runAsUser'],
    ['{{ range concat .spec.containers .spec.initContainers }}{{ .nam }}{{ end }}', 'did you mean .name?'],
    [
      '{{ define "d" }}{{ .Image }}{{ end }}{{ range .spec.containers }}{{ template "d" . }}{{ end }}',
      '.image',
    ],
    ['{{ define "d" }}{{ .pod.Spec }}{{ end }}{{ template "d" dict "pod" . }}', 'write .pod.spec'],
    ['{{ range NodeConditions }}{{ .Type }}{{ end }}', 'write .type'],
    ['{{ .spec.completion }}', 'write .spec.completions', JOB],
    ['{{ .spec.template.containers }}', 'did you mean .spec.containers?', DEPLOYMENT],
    ['{{ range .spec.targets }}{{ .URL }}{{ end }}', 'spec.targets[]', BACKUP],
    ['{{ .metadata.nam }}', 'did you mean .name?', WIDGET],
  ])('gets a warning: %s', (text, words, options?) => {
    expect(reading(text, options)).toEqual([finding('warn template-field', words)]);
  });
});

describe('a value of the wrong type', () => {
  it.each([
    ['{{ gt .spec.replicas 1 }}', 'deny', 'write (int .spec.replicas)', DEPLOYMENT],
    ['{{ eq .spec.replicas 0 }}', 'warn', 'write (int .spec.replicas)', DEPLOYMENT],
    ['{{ eq .spec.hostNetwork "true" }}', 'warn', 'write true with no quotes'],
    ['{{ gt .spec.containers 1 }}', 'deny', 'write (len .spec.containers)'],
    ['{{ lt (randInt 0 9) 0.5 }}', 'deny', 'write (float64 (randInt 0 9))'],
    ['{{ range until .spec.completions }}{{ end }}', 'deny', 'write (int .spec.completions)', JOB],
    ['{{ until (add 1 2) }}', 'deny', 'is an int64'],
    ['{{ range .spec.replicas }}{{ end }}', 'warn', 'until (int', DEPLOYMENT],
    ['{{ join .metadata.finalizers "," }}', 'deny', 'write join "," .metadata.finalizers'],
    ['{{ .spec.overhead | YAML 1 }}', 'deny', 'write YAML .spec.overhead 1'],
    ['{{ Now | dateModify "1h" }}', 'deny', 'write now'],
    ['{{ dateModify "1h" .status.startTime }}', 'deny', 'toDate'],
    ['{{ .metadata.generation | upper }}', 'deny', 'write (toString .metadata.generation)'],
    ['{{ .metadata.labels | nindent 2 }}', 'deny', 'write (toJson .metadata.labels)'],
    ['{{ ternary "a" "b" .spec.nodeName }}', 'deny', 'needs a bool'],
    ['{{ hasKey .spec.containers "a" }}', 'deny', 'needs a map'],
    ['{{ has .metadata.finalizers "a" }}', 'deny', 'the list goes last'],
    ['{{ slice .metadata.uid 0 8 }}', 'deny', 'use substr or trunc'],
    ['{{ index .spec.containers "app" }}', 'deny', 'range over the list'],
    ['{{ .spec.containers.name }}', 'deny', 'range over it'],
    ['{{ .spec.ports.port }}', 'warn', 'range over it', SERVICE],
    ['{{ (slice .spec.containers 1).name }}', 'warn', 'range over it'],
    ['{{ range .metadata.finalizers }}{{ .metadata.name }}{{ end }}', 'warn', 'write $.metadata.name'],
    ['{{ range $i, $c := .spec.containers }}{{ $i.name }}{{ end }}', 'deny', 'an int has no field'],
    ['{{ .metadata.creationTimestamp.Format "2006" }}', 'deny', 'a string has no field'],
    ['{{ .metadata.name | .Quote }}', 'deny', 'write Quote with no dot'],
    ['{{ if .status.phase "Running" }}{{ end }}', 'deny', 'put the function first'],
    ['{{ if .spec.priority }}{{ gt .spec.priority 1 }}{{ end }}', 'warn', 'cannot compare'],
    ['{{ and .spec.priority (gt .spec.priority 1) }}', 'warn', 'cannot compare'],
    ['{{ mustDateModify "1d" now }}', 'deny', 'write "24h"'],
    ['{{ must_date_modify "1d" now }}', 'deny', 'write "24h"'],
    ['{{ mustSlice .metadata.uid 0 8 }}', 'deny', 'use substr or trunc'],
    ['{{ mustHas .metadata.finalizers "a" }}', 'deny', 'the list goes last'],
  ])('%s: %s', (text, level, words, options?) => {
    expect(reading(text, options)).toEqual([finding(`${level} template-type`, words)]);
  });
});

describe('an argument that is ignored or misread', () => {
  it.each([
    ['{{ now | dateModify "+90d" }}', 'write "+2160h"'],
    ['{{ now | date "yyyy-MM-dd" }}', 'its example time'],
    ['{{ now.UTC.Format "RFC3339" }}', 'its example time'],
    ['{{ date "2006" .metadata.creationTimestamp }}', 'prints the present time'],
    ['{{ printf "%d" .metadata.generation }}', 'write (int .metadata.generation)'],
    ['{{ printf "%s-%s" .metadata.name }}', '2 verbs and 1 value'],
    ['{{ default .status.reason "none" }}', 'write default "none" .status.reason'],
    ['{{ lt .status.observedGeneration .metadata.generation }}', 'as text'],
  ])('gets a warning: %s', (text, words) => {
    expect(reading(text)).toEqual([finding('warn template-misread-argument', words)]);
  });
});

describe('a call that cannot mean what it seems to', () => {
  it.each([
    ['{{ eq .status.phase "Failed" "running" }}', 'warn template-comparison', 'write "Running"'],
    [
      '{{ range .status.conditions }}{{ ne "ready" .type }}{{ end }}',
      'warn template-comparison',
      'write "Ready"',
    ],
    ['{{ range .status.conditions }}{{ eq .status true }}{{ end }}', 'warn template-type', 'write "True"'],
    ['{{ not eq .status.phase "Failed" }}', 'deny template-arguments', 'write (eq value value)'],
    ['{{ .spec.nodeSelector | index "a" }}', 'deny template-type', 'write index .spec.nodeSelector "a"'],
    ['{{ split "-" .metadata.name | last }}', 'deny template-type', 'pass a list'],
    ['{{ dig "a" .metadata.labels }}', 'deny template-type', 'then a fallback'],
    ['{{ has "a" .metadata.labels }}', 'warn template-type', 'use hasKey'],
    ['{{ randAlpha "8" }}', 'deny template-type', 'with no quotes'],
    ['{{ now.Add "5s" }}', 'deny template-type', 'dateModify'],
  ])('%s', (actions, verdict, words) => expect(reading(actions)).toEqual([finding(verdict, words)]));
});

describe('calls', () => {
  it.each([
    ['{{ Quote }}', 'deny template-arguments'],
    ['{{ . | Now }}', 'deny template-arguments', 'gets 1, counting the piped value'],
    ['{{ print NodeIPWith "n" }}', 'deny template-arguments', 'write (NodeIPWith nodeName)'],
    ['{{ eq .status.phase }}', 'deny template-arguments'],
    ['{{ randInt 10 }}', 'deny template-arguments', 'write randInt int int'],
    ['{{ if Now 1 }}{{ end }}', 'deny template-arguments'],
    ['{{ or (Now 1) 1 }}', 'deny template-arguments'],
    ['{{ block "b" Now 1 }}{{ end }}', 'deny template-arguments'],
    ['{{ define "d" }}{{ Now 1 }}{{ end }}{{ template "d" }}', 'deny template-arguments'],
    ['{{ or 1 (Now 1) }}', 'warn template-arguments'],
    ['{{ range . }}{{ Now 1 }}{{ end }}', 'warn template-arguments'],
    ['{{ if . }}{{ else if Now 1 }}{{ end }}', 'warn template-arguments'],
    ['{{ with . }}{{ else }}{{ Now 1 }}{{ end }}', 'warn template-arguments'],
    ['{{ define "d" }}{{ Now 1 }}{{ end }}', 'warn template-arguments'],
    [
      '{{ define "ready" }}{{ end }}{{ template "raedy" }}',
      'deny template-undefined',
      'did you mean "ready"?',
    ],
    ['{{ if . }}{{ template "d" }}{{ end }}', 'warn template-undefined'],
    ['{{ $a = 1 }}{{ $a }}', 'deny template-variable'],
    ['{{ "A" | env }}', 'warn template-reads-host'],
    ['{{ getHostByName "a" }}', 'warn template-reads-host'],
    [
      '{{ index $.metadata.labels "a" }}',
      'warn template-unguarded-index',
      'index (or $.metadata.labels dict) "key"',
    ],
    ['{{ or (index .metadata.annotations "a") "b" }}', 'warn template-unguarded-index'],
    ['{{ if index .metadata.labels "a" }}{{ end }}', 'warn template-unguarded-index'],
    ['{{ $l := .metadata.labels }}{{ index $l "a" }}', 'warn template-unguarded-index'],
    [
      '{{ if .metadata.labels }}{{ index .metadata.annotations "a" }}{{ end }}',
      'warn template-unguarded-index',
    ],
    ['{{ mustFirst .spec.initContainers }}', 'warn absent-value', 'mustFirst fails'],
    ['{{ if .metadata.labels }}{{ end }}{{ index .metadata.labels "a" }}', 'warn template-unguarded-index'],
  ])('%s: %s', (text, verdict, words?) => {
    expect(reading(text)).toEqual([finding(verdict, words)]);
  });

  it.each([
    [{ matchExpressions: [{ cel: { expression: '"size" in self.metadata.annotations' } }] }, 0],
    [{ matchExpressions: [{ key: '.metadata.annotations["size"]', operator: 'Exists' }] }, 0],
    [{ matchAnnotations: { size: '2' } }, 0],
    [{ matchExpressions: [{ key: '.metadata.annotations["size"]', operator: 'DoesNotExist' }] }, 1],
    [{ matchLabels: { size: '2' } }, 1],
  ])('after the selector %j, index on annotations gets %i warnings', (selector, count) => {
    const object = stagePatching(
      { template: 'reason: {{ index .metadata.annotations "reason" }}' },
      { selector },
    );
    expect(findingsOf(object)).toEqual(Array(count).fill(expect.stringContaining('unguarded-index')));
  });

  it('takes an object that has an owner to have labels', () => {
    const owned = { key: '.metadata.ownerReferences[].kind', operator: 'In', values: ['Job'] };
    const template = 'reason: {{ index .metadata.labels "job-name" }}';
    expect(findingsOf(stagePatching({ template }, { selector: { matchExpressions: [owned] } }))).toEqual([]);
  });

  it("takes a fork's functions with any arguments", () => {
    expect(reading('{{ Shard 1 }}{{ Now "RFC3339" }}', { forked: ['Shard', 'Now'] })).toEqual([]);
  });

  it('names the release that added a function, once, even in a branch', () => {
    const text = '{{ if . }}{{ NodeIPsWith "a" }}{{ NodeIPsWith "b" }}{{ end }}';
    expect(reading(text, { kwokVersion: '0.7' })).toEqual([
      finding('deny kwok-version', 'came with KWOK 0.8'),
    ]);
    expect(reading(text, { kwokVersion: '0.7', forked: ['NodeIPsWith'] })).toEqual([]);
    expect(reading('{{ sha512sum "a" }}', { kwokVersion: '0.7' })).toEqual([]);
  });

  it('finds a refusal behind any number of warnings', () => {
    const found = reading(`${'{{ env "A" }}{{ .nope }}'.repeat(1000)}{{ Now 1 }}`);
    expect(found).toContainEqual(finding('deny template-arguments'));
  });
});

describe('what works gets no finding', () => {
  it.each([
    ['{{ .status.podIP }}{{ .metadata.labels.anything }}{{ .spec.overhead.cpu }}'],
    ['{{ .kind }}{{ .Anything.at.all }}{{ gt .spec.size 1 }}', WIDGET],
    ['{{ .kind }}{{ .status.details.anything.more }}', BACKUP],
    [
      '{{ eq .metadata.generation "1" }}{{ gt (int .metadata.generation) 1 }}{{ gt (add 1 2) (len .spec.containers) }}',
    ],
    ['{{ .metadata.generation.Int64 }}{{ now.Unix }}{{ (now.Add 5).Year }}{{ (semver "1.2.3").Major }}'],
    ['{{ eq .status.reason nil }}{{ ne .spec.affinity nil }}{{ eq .spec.hostNetwork true }}'],
    ['{{ until 3.0 }}{{ round 1 2 1 }}{{ repeat 0x2 "a" }}{{ range 3 }}{{ . }}{{ end }}{{ index "abc" 0 }}'],
    ['{{ printf "%d%% %5.1f %[1]d" 1 2.5 }}{{ printf "%s %v" .metadata.generation 1 }}{{ printf "100%%" }}'],
    ['{{ $n := "" }}{{ range .spec.containers }}{{ $n = . }}{{ end }}{{ $n.name }}'],
    ['{{ $n := 0 }}{{ range .spec.containers }}{{ if $n }}{{ $n.name }}{{ end }}{{ $n = . }}{{ end }}'],
    ['{{ $n := .spec.priority }}{{ $n = int $n }}{{ gt $n 1 }}'],
    ['{{ $n := 1 }}{{ if . }}{{ $n := "a" }}{{ upper $n }}{{ end }}{{ until $n }}'],
    ['{{ $_ := set . "mine" 1 }}{{ .mine }}'],
    ['{{ $d := dict "n" "a" }}{{ $_ := set $d "n" 1 }}{{ until $d.n }}{{ $d.other }}'],
    ['{{ (merge (dict "a" 1) .spec).a }}{{ (deepCopy .spec).nodeName }}'],
    ['{{ hasKey .spec "newField" }}{{ (pick .spec "nodeName").nodeName }}'],
    ['{{ range concat .spec.containers .status.containerStatuses }}{{ .ready }}{{ .command }}{{ end }}'],
    [
      '{{ define "d" }}{{ .ready }}{{ end }}{{ template "d" first .spec.containers }}{{ template "d" first .status.containerStatuses }}',
    ],
    [
      '{{ define "d" }}{{ if . }}{{ template "d" .x }}{{ end }}{{ end }}{{ template "d" dict }}{{ template "_" }}',
    ],
    ['{{ range $k, $v := .metadata.labels }}{{ upper $k }}{{ upper $v }}{{ else }}{{ $.spec }}{{ end }}'],
    ['{{ with $c := .spec.affinity }}{{ .nodeAffinity }}{{ else with .spec.os }}{{ .name }}{{ end }}'],
    ['{{ .status.startTime | toDate "2006-01-02T15:04:05Z07:00" | dateModify "-1.5h" | date "15:04" }}'],
    ['{{ .spec.priority | default 5 }}{{ default "a" "b" }}{{ gt (.spec.priority | default 0 | int) 1 }}'],
    ['{{ if .metadata.labels }}{{ if . }}{{ index .metadata.labels "a" }}{{ end }}{{ end }}'],
    ['{{ if hasKey .metadata "labels" }}{{ index .metadata.labels "a" }}{{ end }}'],
    ['{{ if not .metadata.labels }}{{ else }}{{ index .metadata.labels "a" }}{{ end }}'],
    [
      '{{ with .metadata.labels }}{{ index . "a" }}{{ end }}{{ and .metadata.labels (index .metadata.labels "a") }}',
    ],
    ['{{ index (or .metadata.labels dict) "a" }}{{ get .metadata.labels "a" }}'],
    ['{{ $l := .metadata.labels }}{{ if not $l }}{{ $l = dict }}{{ end }}{{ index $l "a" }}'],
    ['{{ $has := hasKey .metadata "labels" }}{{ if $has }}{{ index .metadata.labels "a" }}{{ end }}'],
    ['{{ index .spec.template.metadata.labels "a" }}', DEPLOYMENT],
    ['{{ index .metadata.labels "a" }}', JOB],
    ['{{ index .metadata.labels "a" }}', { kind: 'Namespace' }],
    ['{{ $a := .metadata.labels.a }}{{ if $a }}{{ index .metadata.labels "b" }}{{ end }}'],
    ['{{ $keys := keys .metadata.labels }}{{ range $keys }}{{ index $.metadata.labels . }}{{ end }}'],
    [
      '{{ $d := dict "a" "" }}{{ range .spec.containers }}{{ with $d.a }}{{ .name }}{{ end }}{{ set $d "a" . }}{{ end }}',
    ],
    ['{{ define "d" }}{{ if kindIs "string" . }}{{ upper . }}{{ end }}{{ end }}{{ template "d" 1 }}'],
  ])('%s', (text, options?) => {
    expect(reading(text, options)).toEqual([]);
  });
});
