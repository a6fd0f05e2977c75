{{- $values := include "stagedoor.values" . | fromJson }}
{{- $isSelfManaged := eq $values.tls "self-managed" }}
{{- $selector := dict "matchLabels" (include "stagedoor.selector" . | fromYaml) }}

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
{{- $affinity := $values.affinity | default dict }}
{{- if $values.avoidFakeNodes }}
  {{- $nodeAffinity := $affinity.nodeAffinity | default dict }}
  {{- $required := $nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution | default (dict "nodeSelectorTerms" (list (dict))) }}
  {{- range $required.nodeSelectorTerms }}
    {{- $real := dict "key" "type" "operator" "NotIn" "values" (list "kwok") }}
    {{- $_ := set . "matchExpressions" (append (.matchExpressions | default list) $real) }}
  {{- end }}
  {{- $_ := set $affinity "nodeAffinity" (set $nodeAffinity "requiredDuringSchedulingIgnoredDuringExecution" $required) }}
{{- end }}

{{- /* src/install/spread.ts gives the reasons for this affinity, for these constraints and for the strategy. */}}
{{- if not (or (hasKey $affinity "podAntiAffinity") (hasKey $affinity "podAffinity")) }}
  {{- $released := merge (dict "matchExpressions" (list (dict "key" "stagedoor.internal/spread" "operator" "DoesNotExist"))) $selector }}
  {{- $term := dict "weight" 100 "podAffinityTerm" (dict "labelSelector" $released "topologyKey" "kubernetes.io/hostname") }}
  {{- $_ := set $affinity "podAffinity" (dict "preferredDuringSchedulingIgnoredDuringExecution" (list $term)) }}
{{- end }}
{{- range $key, $part := $affinity }}{{ if not $part }}{{ $_ := unset $affinity $key }}{{ end }}{{ end }}
{{- /* Taking over from kubectl would leave its anti-affinity in place, unless an empty list replaces it. */}}
{{- $live := lookup "apps/v1" "Deployment" .Release.Namespace "stagedoor" }}
{{- if and (dig "spec" "template" "spec" "affinity" "podAntiAffinity" "" $live) (not $affinity.podAntiAffinity) }}
  {{- $_ := set $affinity "podAntiAffinity" (dict "preferredDuringSchedulingIgnoredDuringExecution" list) }}
{{- end }}
{{- $hasMatchLabelKeys := ge (include "stagedoor.kubeMinor" . | int) 27 }}
{{- $builtIn := list (dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway") }}
{{- range $values.topologySpreadConstraints }}
  {{- if eq .topologyKey "kubernetes.io/hostname" }}{{ $builtIn = list }}{{ end }}
{{- end }}
{{- $constraints := concat $builtIn $values.topologySpreadConstraints }}
{{- range $constraints }}
  {{- if not (hasKey . "labelSelector") }}
    {{- $_ := set . "labelSelector" $selector }}
    {{- if and $hasMatchLabelKeys (not (hasKey . "matchLabelKeys")) }}{{ $_ = set . "matchLabelKeys" (list "pod-template-hash") }}{{ end }}
  {{- end }}
{{- end }}
{{- $hasPeers := gt (int $values.replicas) 1 }}
{{- $stopsFirst := and $hasPeers (not $hasMatchLabelKeys) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor") | nindent 2 }}
spec:
  replicas: {{ int $values.replicas }}
  selector: {{- toYaml $selector | nindent 4 }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: {{ or $stopsFirst (and $hasPeers $values.hostNetwork) | ternary 1 0 }}
      maxSurge: {{ $stopsFirst | ternary 0 1 }}
  template:
    metadata:
      labels: {{- merge (dict "stagedoor.internal/spread" "true") $selector.matchLabels ($values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: stagedoor
      containers:
        - name: webhook
          image: {{ include "stagedoor.image" . | quote }}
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
          securityContext: {{- toYaml $values.securityContext | nindent 12 }}
      {{- with concat $volumes ($values.extraVolumes | default list) }}
      volumes: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if $values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      affinity: {{- toYaml $affinity | nindent 8 }}
      topologySpreadConstraints: {{- toYaml $constraints | nindent 8 }}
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
      securityContext: {{- toYaml $values.podSecurityContext | nindent 8 }}
      tolerations:
        {{- if $values.tolerateControlPlane }}
        - { key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule }
        - { key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule }
        {{- end }}
        {{- with $values.tolerations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 20 }
        - { key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 20 }

{{- $budget := $values.podDisruptionBudget }}
{{- if dig "enabled" true $budget }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "stagedoor.metadata" (dict "root" . "name" "stagedoor") | nindent 2 }}
spec:
  selector: {{- toYaml $selector | nindent 4 }}
  {{- if hasKey $budget "minAvailable" }}
  minAvailable: {{ $budget.minAvailable }}
  {{- else }}
  maxUnavailable: {{ dig "maxUnavailable" 1 $budget }}
  {{- end }}
  {{- if ge (include "stagedoor.kubeMinor" . | int) 27 }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  {{- end }}
{{- end }}
