{{- range include "stagedoor.files" . | fromJsonArray }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "stagedoor.metadata" (dict "root" $ "name" (print "stagedoor-" .flag)) | nindent 2 }}
data:
  {{ .file }}: {{ toJson .text }}
{{- end }}
