{{- $annotations := dict }}
{{- if eq .Values.tls "service-ca" }}
{{- $_ := set $annotations "service.beta.openshift.io/serving-cert-secret-name" "stagedoor-tls-service-ca" }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor" "annotations" $annotations) | nindent 2 }}
spec:
  selector: {{- include "stagedoor.selector" . | nindent 4 }}
  ports:
    - { name: https, port: 443, targetPort: https, protocol: TCP }

{{- if (.Values.networkPolicy).enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "stagedoor.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: https, protocol: TCP }]
      {{- with .Values.networkPolicy.from }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports: [{ port: probes, protocol: TCP }]
{{- end }}
