# The size and make-up of KWOK's pod-ready Stage: three jq keys, and 2 KB of template with some forty actions.
# The benchmark puts a new number at each @N@.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: trainer-up-@N@
spec:
  resourceRef:
    apiGroup: v1
    kind: Pod
  weight: 10
  selector:
    matchExpressions:
      - key: .status.podIP
        operator: DoesNotExist
      - key: .metadata.labels["batch-@N@"]
        operator: In
        values: [trainer]
      - key: .status.containerStatuses[] | select(.name == "trainer-@N@") | .state.waiting.reason
        operator: NotIn
        values: [ErrImagePull]
  next:
    statusSubresource: status
    statusTemplate: |
      {{ $at := Now | Quote }}
      {{ $node := .spec.nodeName }}
      phase: Running
      reason: Batch@N@
      message: {{ printf "%s trains on %s" .metadata.name $node | Quote }}
      startTime: {{ $at }}
      qosClass: {{ or .status.qosClass "Burstable" | Quote }}
      {{ with NodeIPsWith $node }}
      hostIP: {{ first . | Quote }}
      hostIPs:
        {{ range $address := . }}
        - ip: {{ Quote $address }}
        {{ end }}
      {{ end }}
      {{ $meta := .metadata }}
      {{ with PodIPsWith $node (default false .spec.hostNetwork) $meta.uid $meta.name $meta.namespace }}
      podIP: {{ first . | Quote }}
      podIPs:
        {{ range $address := . }}
        - ip: {{ Quote $address }}
        {{ end }}
      {{ end }}
      conditions:
        {{ range $type := list "PodScheduled" "Initialized" "ContainersReady" "Ready" }}
        - type: {{ $type }}
          status: "True"
          lastTransitionTime: {{ $at }}
        {{ end }}
        {{ range $gate := .spec.readinessGates }}
        - type: {{ Quote $gate.conditionType }}
          status: "True"
          lastTransitionTime: {{ $at }}
        {{ end }}
      initContainerStatuses:
        {{ range $init := .spec.initContainers }}
        - name: {{ Quote $init.name }}
          image: {{ Quote $init.image }}
          restartCount: 0
          {{ if hasPrefix "sidecar-" $init.name }}
          ready: true
          state: {running: {startedAt: {{ $at }} } }
          {{ else }}
          ready: false
          state:
            terminated:
              reason: Completed
              exitCode: 0
              startedAt: {{ $at }}
              finishedAt: {{ $at }}
          {{ end }}
        {{ end }}
      containerStatuses:
        {{ range $index, $container := .spec.containers }}
        - name: {{ Quote $container.name }}
          image: {{ Quote $container.image }}
          containerID: fake://{{ $meta.uid }}-{{ $index }}
          started: true
          ready: true
          restartCount: 0
          state:
            running:
              startedAt: {{ $at }}
        {{ end }}
