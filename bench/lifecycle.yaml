# As many Stages, terms and lines of template as KWOK's own general set for Pods has.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: admit
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.startTime, operator: DoesNotExist }
  weight: 1
  weightFrom:
    expressionFrom: .metadata.annotations["admit.example.com/weight"]
  delay:
    durationMilliseconds: 500
    durationFrom:
      expressionFrom: .metadata.annotations["admit.example.com/least"]
    jitterDurationMilliseconds: 2000
    jitterDurationFrom:
      expressionFrom: .metadata.annotations["admit.example.com/most"]
  next:
    event: { type: Normal, reason: Admitted, message: The Node took the Pod }
    statusTemplate: |
      startTime: {{ Now | Quote }}
      hostIP: {{ NodeIPWith .spec.nodeName | Quote }}
      podIP: {{ PodIP | Quote }}
      conditions:
      {{- range list "Ready" "ContainersReady" }}
      - type: {{ . }}
        status: "False"
        lastTransitionTime: {{ Now | Quote }}
      {{- end }}
      - type: Initialized
        status: {{ empty .spec.initContainers | ternary "True" "False" | Quote }}
      initContainerStatuses:
      {{- range .spec.initContainers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: false
        started: false
        state:
          waiting:
            reason: ContainerCreating
      {{- end }}
      containerStatuses:
      {{- range .spec.containers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: false
        started: false
        state:
          waiting:
            reason: ContainerCreating
      {{- end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: set-up
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.phase, operator: In, values: [Pending] }
      - {
          key: '.status.conditions[] | select(.type == "Initialized") | .status',
          operator: In,
          values: ['False'],
        }
      - { key: '.status.initContainerStatuses[].state.waiting', operator: Exists }
  weight: 1
  weightFrom:
    expressionFrom: .metadata.annotations["set-up.example.com/weight"]
  delay:
    durationMilliseconds: 500
    durationFrom:
      expressionFrom: .metadata.annotations["set-up.example.com/least"]
    jitterDurationMilliseconds: 2000
    jitterDurationFrom:
      expressionFrom: .metadata.annotations["set-up.example.com/most"]
  next:
    statusTemplate: |
      initContainerStatuses:
      {{- range .spec.initContainers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: true
        started: true
        state:
          running:
            startedAt: {{ Now | Quote }}
      {{- end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: finish-set-up
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.phase, operator: In, values: [Pending] }
      - { key: '.status.initContainerStatuses[].state.running', operator: Exists }
  weight: 1
  weightFrom:
    expressionFrom: .metadata.annotations["finish-set-up.example.com/weight"]
  delay:
    durationMilliseconds: 500
    durationFrom:
      expressionFrom: .metadata.annotations["finish-set-up.example.com/least"]
    jitterDurationMilliseconds: 2000
    jitterDurationFrom:
      expressionFrom: .metadata.annotations["finish-set-up.example.com/most"]
  next:
    statusTemplate: |
      conditions:
      {{- range list "Initialized" }}
      - type: {{ . }}
        status: "True"
        lastTransitionTime: {{ Now | Quote }}
      {{- end }}
      initContainerStatuses:
      {{- range .spec.initContainers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: false
        started: false
        state:
          terminated:
            exitCode: 0
            reason: Completed
            startedAt: {{ $.status.startTime | Quote }}
            finishedAt: {{ Now | Quote }}
      {{- end }}
      containerStatuses:
      {{- range .spec.containers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: false
        started: false
        state:
          waiting:
            reason: ContainerCreating
      {{- end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: run
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.phase, operator: In, values: [Pending] }
      - {
          key: '.status.conditions[] | select(.type == "Initialized") | .status',
          operator: In,
          values: ['True'],
        }
      - { key: '.status.containerStatuses[].state.running', operator: DoesNotExist }
  weight: 1
  weightFrom:
    expressionFrom: .metadata.annotations["run.example.com/weight"]
  delay:
    durationMilliseconds: 500
    durationFrom:
      expressionFrom: .metadata.annotations["run.example.com/least"]
    jitterDurationMilliseconds: 2000
    jitterDurationFrom:
      expressionFrom: .metadata.annotations["run.example.com/most"]
  next:
    statusTemplate: |
      phase: Running
      conditions:
      {{- range list "Ready" "ContainersReady" }}
      - type: {{ . }}
        status: "True"
        lastTransitionTime: {{ Now | Quote }}
      {{- end }}
      containerStatuses:
      {{- range .spec.containers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: true
        started: true
        state:
          running:
            startedAt: {{ Now | Quote }}
      {{- end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: succeed
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.phase, operator: In, values: [Running] }
      - { key: '.status.conditions[] | select(.type == "Ready") | .status', operator: In, values: ['True'] }
      - { key: '.metadata.ownerReferences[].kind', operator: In, values: [Job] }
  weight: 1
  weightFrom:
    expressionFrom: .metadata.annotations["succeed.example.com/weight"]
  delay:
    durationMilliseconds: 500
    durationFrom:
      expressionFrom: .metadata.annotations["succeed.example.com/least"]
    jitterDurationMilliseconds: 2000
    jitterDurationFrom:
      expressionFrom: .metadata.annotations["succeed.example.com/most"]
  next:
    statusTemplate: |
      phase: Succeeded
      conditions:
      {{- range list "Ready" "ContainersReady" }}
      - type: {{ . }}
        status: "False"
        lastTransitionTime: {{ Now | Quote }}
      {{- end }}
      containerStatuses:
      {{- range .spec.containers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        ready: false
        started: false
        state:
          terminated:
            exitCode: 0
            reason: Completed
            startedAt: {{ $.status.startTime | Quote }}
            finishedAt: {{ Now | Quote }}
      {{- end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: remove
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: Exists }
  weight: 1
  weightFrom:
    expressionFrom: .metadata.annotations["remove.example.com/weight"]
  delay:
    durationMilliseconds: 500
    durationFrom:
      expressionFrom: .metadata.annotations["remove.example.com/least"]
    jitterDurationMilliseconds: 2000
    jitterDurationFrom:
      expressionFrom: .metadata.annotations["remove.example.com/most"]
  next:
    delete: true
