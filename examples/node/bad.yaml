# The kubelet would use this key as a file name, and only a status may have a uid.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  configSource:
    configMap:
      namespace: kube-system
      name: kubelet-config
      kubeletConfigKey: ../etc/passwd
      uid: 7d1f
