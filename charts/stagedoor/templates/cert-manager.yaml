{{- /* A CA stands between, because a self-signed leaf would change the bundle before the pods had the leaf. */}}
{{- if eq .Values.tls "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor-root") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: stagedoor CA
  secretName: stagedoor-tls-cert-manager-ca
  duration: {{ include "stagedoor.duration" (.Values.caLifetime | default 315360000) }}
  privateKey: { algorithm: ECDSA, size: 256, rotationPolicy: Never }
  issuerRef: { kind: Issuer, name: stagedoor-root }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor-ca") | nindent 2 }}
spec:
  ca:
    secretName: stagedoor-tls-cert-manager-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor") | nindent 2 }}
spec:
  dnsNames:
    - stagedoor.{{ .Release.Namespace }}.svc
    - stagedoor.{{ .Release.Namespace }}.svc.cluster.local
  secretName: stagedoor-tls-cert-manager
  {{- with .Values.leafLifetime }}
  duration: {{ include "stagedoor.duration" . }}
  {{- end }}
  usages: [digital signature, server auth]
  privateKey: { algorithm: ECDSA, size: 256, rotationPolicy: Always }
  issuerRef: { kind: Issuer, name: stagedoor-ca }
{{- end }}
