{{- /*
"kubectl apply" goes on after an error, so without the namespace it would register a webhook that has no pods.
Only a plain "helm template" prints it: an install, and Argo CD, know the cluster's kinds and make it themselves.
*/}}
{{- if not (or (.Capabilities.APIVersions.Has "v1/Namespace") (regexMatch "^(default|kube-system)$" .Release.Namespace)) }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ quote .Release.Namespace }}
  labels:
    app.kubernetes.io/name: stagedoor
{{- end }}
