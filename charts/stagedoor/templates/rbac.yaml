apiVersion: v1
kind: ServiceAccount
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor") | nindent 2 }}

{{- $permissions := get (.Files.Get "files/permissions.yaml" | fromYaml) .Values.tls }}
{{- range $kind, $rules := dict "ClusterRole" $permissions.cluster "Role" $permissions.namespace }}
{{- if $rules }}
{{- $metadata := include "stagedoor.metadata" (dict "root" $ "name" "stagedoor" "clusterScoped" (eq $kind "ClusterRole")) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- $metadata | nindent 2 }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: stagedoor
subjects:
  - kind: ServiceAccount
    namespace: {{ $.Release.Namespace | quote }}
    name: stagedoor
{{- end }}
{{- end }}

{{- if and .Values.aggregatedRoles (include "stagedoor.checksAuthors" .) }}
{{- range (.Files.Get "files/aggregated-roles.yaml" | fromYaml).items }}
---
apiVersion: {{ .apiVersion }}
kind: {{ .kind }}
metadata: {{- include "stagedoor.metadata" (set (set .metadata "root" $) "clusterScoped" true) | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
{{- end }}
{{- end }}
