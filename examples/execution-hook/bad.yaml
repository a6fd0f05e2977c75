# Selects pods in two ways at once, and names no action.
apiVersion: apps.k8s.io/v1alpha1
kind: ExecutionHook
metadata:
  name: freeze
  namespace: default
spec:
  podSelection:
    podContainerNamesList:
      - podName: pg-0
    podContainerSelector:
      podSelector:
        matchLabels:
          app: pg
