# A Pod with the label should never pull its image. This is right alone, but beside pod-ready it needs a weight.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: bad-image
spec:
  resourceRef:
    apiGroup: v1
    kind: Pod
  selector:
    matchLabels:
      bad-image: 'true'
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.phase, operator: In, values: [Pending] }
  next:
    statusTemplate: |
      containerStatuses:
      {{- range .spec.containers }}
      - name: {{ .name | Quote }}
        image: {{ .image | Quote }}
        state:
          waiting: {reason: ImagePullBackOff}
      {{- end }}
