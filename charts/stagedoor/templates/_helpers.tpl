{{/*
The templates give the same objects as src/install, and test/install/chart.test.ts holds them to that.
A cluster has one installation, so no name or selector depends on the release's name.
*/}}

{{/* The Deployment's selector, which is immutable. */}}
{{- define "stagedoor.selector" -}}
app.kubernetes.io/name: stagedoor
app.kubernetes.io/component: webhook
{{- end }}

{{/*
An object's metadata. It takes a dict of "root" and "name", and optionally "clusterScoped", "labels" and
"annotations". Those that the object needs win over the common ones.
*/}}
{{- define "stagedoor.metadata" -}}
{{- $root := .root -}}
{{- $own := dict "app.kubernetes.io/name" "stagedoor" "app.kubernetes.io/managed-by" $root.Release.Service -}}
{{- $_ := set $own "helm.sh/chart" (printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_") -}}
name: {{ .name }}
{{- if not .clusterScoped }}
namespace: {{ $root.Release.Namespace | quote }}
{{- end }}
labels: {{- mergeOverwrite (dict) ($root.Values.commonLabels | default dict) (.labels | default dict) $own | toYaml | nindent 2 }}
{{- with mergeOverwrite (dict) ($root.Values.commonAnnotations | default dict) (.annotations | default dict) }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The Y of Kubernetes 1.Y. */}}
{{- define "stagedoor.kubeMinor" -}}
{{ regexFind "1\\.[0-9]+" (.Values.kubeVersion | default .Capabilities.KubeVersion.Version) | trimPrefix "1." }}
{{- end }}

{{/* The files that "serve" reads from ConfigMaps, as JSON. "flag" is also the name of the volume. */}}
{{- define "stagedoor.files" -}}
{{- $files := list -}}
{{- $policy := .Values.policy -}}
{{- if or $policy (kindIs "string" $policy) -}}
  {{- $text := ternary $policy (toPrettyJson $policy) (kindIs "string" $policy) -}}
  {{- $files = append $files (dict "flag" "policy" "file" "policy.yaml" "text" $text) -}}
{{- end -}}
{{- with .Values.clientCa -}}
  {{- $files = append $files (dict "flag" "client-ca" "file" "ca.crt" "text" .) -}}
{{- end -}}
{{ toJson $files }}
{{- end }}

{{/* "true" if a hook is certain to be refused when its author may not exec into its pods, and otherwise empty. */}}
{{- define "stagedoor.checksAuthors" -}}
{{- $policy := .Values.policy | default dict -}}
{{- if kindIs "string" $policy }}{{ $policy = fromYaml $policy }}{{ end -}}
{{- $checks := and (not .Values.warnOnly) (eq .Values.failurePolicy "fail") (not (hasKey $policy "Error")) -}}
{{- range $id, $level := $policy.rules -}}
  {{- if and (has $id (list "execution-hook/author-rights" "hook-action/author-rights")) (ne (toString $level) "deny") -}}
    {{- $checks = false -}}
  {{- end -}}
{{- end -}}
{{- $settings := .Values.extraArgs | default list -}}
{{- range .Values.extraEnv }}{{ $settings = append $settings .name }}{{ end -}}
{{- range $settings -}}
  {{- if regexMatch "^(--warn-only|--policy|STAGEDOOR_WARN_ONLY|STAGEDOOR_POLICY)" . }}{{ $checks = false }}{{ end -}}
{{- end -}}
{{- if $checks }}true{{ end -}}
{{- end }}

{{/*
"true" if a CRD is in the cluster, and is not this release's. Helm would refuse to install beside it, and an
earlier installation of any kind leaves its CRDs. It takes a dict of "root" and "name".
*/}}
{{- define "stagedoor.isForeignCrd" -}}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" .name -}}
  {{- $owner := .metadata.annotations | default dict -}}
  {{- $release := printf "%s/%s" (get $owner "meta.helm.sh/release-namespace") (get $owner "meta.helm.sh/release-name") -}}
  {{- if ne $release (printf "%s/%s" $.root.Release.Namespace $.root.Release.Name) }}true{{ end -}}
{{- end -}}
{{- end }}

{{/* Seconds, as cert-manager writes a duration back. */}}
{{- define "stagedoor.duration" -}}
{{ printf "%dh%dm%ds" (div . 3600) (mod (div . 60) 60) (mod . 60) }}
{{- end }}

{{/* A quantity, such as 500m or 1Gi, as a plain number. */}}
{{- define "stagedoor.quantity" -}}
{{- $suffix := regexFind "[A-Za-z]+$" (toString .) -}}
{{- $decimal := dict "" 1 "n" 1e-9 "u" 1e-6 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "P" 1e15 "E" 1e18 -}}
{{- $binary := dict "Ki" 0x1p10 "Mi" 0x1p20 "Gi" 0x1p30 "Ti" 0x1p40 "Pi" 0x1p50 "Ei" 0x1p60 -}}
{{ mulf (trimSuffix $suffix (toString .)) (get (merge $decimal $binary) $suffix) }}
{{- end }}

{{/* The image, in the registry that global.imageRegistry names if it names one. */}}
{{- define "stagedoor.image" -}}
{{- $registry := (.Values.global).imageRegistry | default "" | trimSuffix "/" -}}
{{- if or (not $registry) (hasPrefix (print $registry "/") .Values.image) -}}
{{ .Values.image }}
{{- else -}}
{{ $registry }}/{{ regexReplaceAll "^([^/]*[.:][^/]*|localhost)/" .Values.image "" }}
{{- end -}}
{{- end }}

{{/* The values, as JSON. An upgrade with --reuse-values lacks the defaults that came after its first release. */}}
{{- define "stagedoor.values" -}}
{{- $values := .Files.Get "files/later-defaults.yaml" | fromYaml -}}
{{- range $key, $value := .Values }}{{ if not (kindIs "invalid" $value) }}{{ $_ := set $values $key $value }}{{ end }}{{ end -}}
{{ toJson $values }}
{{- end }}
