{{- /* They are templates so that an upgrade brings them up to date. Their annotation has an uninstall keep them. */}}
{{- if .Values.crds }}
{{- range (.Files.Get "files/crds.yaml" | fromYaml).items }}
{{- if not (include "stagedoor.isForeignCrd" (dict "root" $ "name" .metadata.name)) }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- end }}
