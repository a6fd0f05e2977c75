{{- $values := .Values }}
{{- $isSelfManaged := eq $values.tls "self-managed" }}
{{- if eq (int $values.port) (int $values.probePort) }}
  {{- fail (printf "port and probePort are both %d; change one of them" (int $values.port)) }}
{{- end }}
{{- $shortest := mul 6 ($values.caOverlap | default 86400) }}
{{- if and $isSelfManaged (lt ($values.caLifetime | default 315360000 | int64) $shortest) }}
  {{- fail (printf "caLifetime leaves no time to rotate; make it at least %d, or shorten caOverlap" $shortest) }}
{{- end }}

{{- /* A file is read once, at start-up, so a change to it has to change the pods. */}}
{{- $files := include "stagedoor.files" . | fromJsonArray }}
{{- $annotations := deepCopy ($values.podAnnotations | default dict) }}
{{- $volumes := list }}
{{- if not $isSelfManaged }}
  {{- $volumes = list (dict "name" "tls" "secret" (dict "secretName" (print "stagedoor-tls-" $values.tls))) }}
{{- end }}
{{- range $files }}
  {{- $_ := set $annotations (printf "stagedoor.internal/%s-sha256" .flag) (sha256sum .text) }}
  {{- $volumes = append $volumes (dict "name" .flag "configMap" (dict "name" (print "stagedoor-" .flag))) }}
{{- end }}
{{- $mounts := list }}
{{- range $volumes }}
  {{- $mounts = append $mounts (dict "name" .name "mountPath" (print "/etc/stagedoor/" .name) "readOnly" true) }}
{{- end }}

{{- /* On one of KWOK's fake nodes a pod turns ready with nothing running, so every term excludes them. */}}
{{- $affinity := deepCopy ($values.affinity | default dict) }}
{{- $nodeAffinity := $affinity.nodeAffinity | default dict }}
{{- $required := $nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution | default (dict "nodeSelectorTerms" (list (dict))) }}
{{- range $required.nodeSelectorTerms }}
  {{- $real := dict "key" "type" "operator" "NotIn" "values" (list "kwok") }}
  {{- $_ := set . "matchExpressions" (append (.matchExpressions | default list) $real) }}
{{- end }}
{{- $_ := set $affinity "nodeAffinity" (set $nodeAffinity "requiredDuringSchedulingIgnoredDuringExecution" $required) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor") | nindent 2 }}
spec:
  replicas: {{ int $values.replicas }}
  selector:
    matchLabels: {{- include "stagedoor.selector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: {{ and $values.hostNetwork (gt (int $values.replicas) 1) | ternary 1 0 }}
      maxSurge: 1
  template:
    metadata:
      labels: {{- merge (include "stagedoor.selector" . | fromYaml) ($values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: stagedoor
      containers:
        - name: webhook
          image: {{ quote $values.image }}
          imagePullPolicy: {{ $values.imagePullPolicy }}
          args:
            - serve
            - "--host=::"
            - --tls={{ $values.tls }}
            - {{ $isSelfManaged | ternary (print "--namespace=" .Release.Namespace) "--cert-dir=/etc/stagedoor/tls" }}
            - --cluster
            - --shutdown-delay=10
            {{- range $files }}
            - --{{ .flag }}=/etc/stagedoor/{{ .flag }}/{{ .file }}
            {{- end }}
            {{- if $values.warnOnly }}
            - --warn-only
            {{- end }}
            {{- if ne (int $values.port) 8443 }}
            - --port={{ int $values.port }}
            {{- end }}
            {{- if ne (int $values.probePort) 8080 }}
            - --probe-port={{ int $values.probePort }}
            {{- end }}
            {{- if ne $values.logLevel "info" }}
            - --log-level={{ $values.logLevel }}
            {{- end }}
            {{- range $key := list "kwokVersion" "tlsMinVersion" }}
            {{- with get $values $key }}
            - --{{ kebabcase $key }}={{ . }}
            {{- end }}
            {{- end }}
            {{- range $key := list "leafLifetime" "caLifetime" "caOverlap" }}
            {{- if and $isSelfManaged (get $values $key) }}
            - --{{ kebabcase $key }}={{ get $values $key | int64 }}
            {{- end }}
            {{- end }}
            {{- range $values.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - { name: https, containerPort: {{ int $values.port }}, protocol: TCP }
            - { name: probes, containerPort: {{ int $values.probePort }}, protocol: TCP }
          {{- with $values.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with $values.extraEnv }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with concat $mounts ($values.extraVolumeMounts | default list) }}
          volumeMounts: {{- toYaml . | nindent 12 }}
          {{- end }}
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
            timeoutSeconds: 5
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            timeoutSeconds: 5
            periodSeconds: 10
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      {{- with concat $volumes ($values.extraVolumes | default list) }}
      volumes: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if $values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      affinity: {{- toYaml $affinity | nindent 8 }}
        {{- if not (hasKey $affinity "podAntiAffinity") }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                labelSelector:
                  matchLabels: {{- include "stagedoor.selector" . | nindent 20 }}
                topologyKey: kubernetes.io/hostname
        {{- end }}
      terminationGracePeriodSeconds: 30
      {{- with $values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - {{ kindIs "string" . | ternary (dict "name" .) . | toJson }}
        {{- end }}
      {{- end }}
      {{- with $values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      tolerations:
        - { key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule }
        - { key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule }
        {{- with $values.tolerations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "stagedoor.selector" . | nindent 6 }}
  maxUnavailable: 1
  {{- if ge (include "stagedoor.kubeMinor" . | int) 27 }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  {{- end }}
