{{- /* No caBundle is set, so that an upgrade leaves the one that the issuer wrote. */}}
{{- $timeout := (include "stagedoor.values" . | fromJson).timeoutSeconds | int64 }}
{{- range (.Files.Get "files/configurations.yaml" | fromYaml).items }}
{{- if eq $.Values.tls "service-ca" }}
  {{- $_ := set .metadata.annotations "service.beta.openshift.io/inject-cabundle" "true" }}
{{- else if eq $.Values.tls "cert-manager" }}
  {{- $_ := set .metadata.annotations "cert-manager.io/inject-ca-from" (print $.Release.Namespace "/stagedoor") }}
{{- end }}
{{- range .webhooks }}
  {{- $_ := set .clientConfig.service "namespace" $.Release.Namespace }}
  {{- /* A webhook that always fails open keeps its shorter timeout. */}}
  {{- $_ = set . "timeoutSeconds" (eq .failurePolicy "Ignore" | ternary (min .timeoutSeconds $timeout) $timeout) }}
  {{- if or $.Values.warnOnly (eq $.Values.failurePolicy "ignore") }}{{ $_ = set . "failurePolicy" "Ignore" }}{{ end }}
  {{- if lt (include "stagedoor.kubeMinor" $ | int) 28 }}{{ $_ = unset . "matchConditions" }}{{ end }}
{{- end }}
---
apiVersion: {{ .apiVersion }}
kind: {{ .kind }}
metadata: {{- include "stagedoor.metadata" (set (set .metadata "root" $) "clusterScoped" true) | nindent 2 }}
webhooks: {{- toYaml .webhooks | nindent 2 }}
{{- end }}
