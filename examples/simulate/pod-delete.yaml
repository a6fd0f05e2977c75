# With no kubelet, a deleted Pod stays until a Stage removes it.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: pod-delete
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: Exists }
  delay: { durationMilliseconds: 2000 }
  next:
    delete: true
