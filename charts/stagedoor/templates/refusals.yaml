{{- /* The values that fit the schema and would break the webhook, as in src/install/resolve-values.ts. */}}
{{- if eq (int .Values.port) (int .Values.probePort) }}
  {{- fail (printf "port and probePort are both %d; change one of them" (int .Values.port)) }}
{{- end }}

{{- range (.Files.Get "files/least-limits.yaml" | fromYaml).items }}
  {{- $limits := ($.Values.resources).limits | default dict }}
  {{- $limit := get $limits .resource }}
  {{- if and (hasKey $limits .resource) (lt (include "stagedoor.quantity" $limit | float64) (include "stagedoor.quantity" .least | float64)) }}
    {{- fail (printf "resources.limits.%s is %s, at which %s; make it at least %s, or null" .resource (toJson $limit | trimAll "\"") .harm .least) }}
  {{- end }}
{{- end }}

{{- $caLifetime := .Values.caLifetime | default 315360000 | int64 }}
{{- if eq .Values.tls "self-managed" }}
  {{- $shortest := mul 6 (.Values.caOverlap | default 86400) }}
  {{- if lt $caLifetime $shortest }}
    {{- fail (printf "caLifetime leaves no time to rotate; make it at least %d, or shorten caOverlap" $shortest) }}
  {{- end }}
{{- else if eq .Values.tls "cert-manager" }}
  {{- $leafLifetime := .Values.leafLifetime | default 7776000 | int64 }}
  {{- range $key, $seconds := dict "caLifetime" $caLifetime "leafLifetime" $leafLifetime }}
    {{- if lt $seconds 3600 }}
      {{- fail (printf "%s is %d, but cert-manager issues nothing for under an hour; make it at least 3600" $key $seconds) }}
    {{- end }}
  {{- end }}
  {{- if le $caLifetime (mul 2 $leafLifetime) }}
    {{- fail (printf "caLifetime is %d, so the CA could expire before cert-manager renews the leaf; make it more than %d, which is twice leafLifetime, or shorten that" $caLifetime (mul 2 $leafLifetime)) }}
  {{- end }}
{{- end }}
