# The API server accepts this Stage. KWOK cannot compile its key, and its patch would fail on every Pod.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: demo-running
spec:
  resourceRef:
    kind: Pod
  selector:
    matchExpressions:
      - key: .metadata.labels.app-name
        operator: In
        values: [demo]
  delay:
    durationMilliseconds: 1000
  next:
    statusTemplate: |
      phase: Running
      startTime: {{ Now | Quote }}
      conditions:
      - {type: Ready, status: True}
