# An object to play on: stagedoor simulate examples/simulate --object examples/simulate/job-pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: report-x7k2p
  ownerReferences:
    - { apiVersion: batch/v1, kind: Job, name: report, uid: 5d1c7f0e-8a43-4b6e-9f21-3c0d2e7a6b19 }
spec:
  restartPolicy: Never
  containers:
    - { name: report, image: example.com/report:1.0 }
