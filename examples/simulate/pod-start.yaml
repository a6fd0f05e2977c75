# A Pending Pod starts within a few seconds.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: pod-start
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.phase, operator: In, values: [Pending] }
  delay: { durationMilliseconds: 1000, jitterDurationMilliseconds: 3000 }
  next:
    statusTemplate: |
      phase: Running
      podIP: {{ PodIP | Quote }}
      startTime: {{ Now | Quote }}
