{{- if (.Values.podMonitor).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor" "labels" .Values.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "stagedoor.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - { port: probes, path: /metrics }
{{- end }}

{{- if (.Values.prometheusRule).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor" "labels" .Values.prometheusRule.labels) | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
