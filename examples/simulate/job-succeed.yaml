# Nine in ten of a Job's Pods succeed.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: job-succeed
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: '.metadata.ownerReferences[].kind', operator: In, values: [Job] }
      - { key: .status.phase, operator: In, values: [Running] }
  weight: 9
  delay: { durationMilliseconds: 30000, jitterDurationMilliseconds: 45000 }
  next:
    statusTemplate: |
      phase: Succeeded
