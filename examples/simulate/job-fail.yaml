# One in ten fails early.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: job-fail
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: '.metadata.ownerReferences[].kind', operator: In, values: [Job] }
      - { key: .status.phase, operator: In, values: [Running] }
  weight: 1
  delay: { durationMilliseconds: 5000 }
  next:
    event: { type: Warning, reason: OOMKilled, message: The container ran out of memory }
    statusTemplate: |
      phase: Failed
