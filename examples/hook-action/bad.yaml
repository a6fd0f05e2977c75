# Hooks cannot make HTTP calls, and -1 does not mean "for ever".
apiVersion: apps.k8s.io/v1alpha1
kind: HookAction
metadata:
  name: fsfreeze
  namespace: default
action:
  httpGet:
    path: /freeze
    port: 8080
timeoutSeconds: -1
