# A kubelet of Kubernetes 1.21 takes its configuration from this ConfigMap.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  configSource:
    configMap:
      namespace: kube-system
      name: kubelet-config
      kubeletConfigKey: kubelet
