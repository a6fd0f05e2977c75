# stagedoor only validates hooks: a controller of your own must run them.
# Run the fsfreeze action in the postgres container of every pod labelled app=pg.
apiVersion: apps.k8s.io/v1alpha1
kind: ExecutionHook
metadata:
  name: freeze
  namespace: default
spec:
  actionName: fsfreeze
  podSelection:
    podContainerSelector:
      podSelector:
        matchLabels:
          app: pg
      containerList: [postgres]
