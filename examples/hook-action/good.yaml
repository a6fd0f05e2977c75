# Freeze a file system, and stop retrying after 30 seconds.
apiVersion: apps.k8s.io/v1alpha1
kind: HookAction
metadata:
  name: fsfreeze
  namespace: default
action:
  exec:
    command: [fsfreeze, --freeze, /data]
timeoutSeconds: 30
