# Generated from src/install by "npm run generate". To change it, use a kustomize overlay.
apiVersion: v1
kind: Namespace
metadata:
  name: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stagedoor
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
rules:
  - apiGroups:
      - authorization.k8s.io
    resources:
      - subjectaccessreviews
    verbs:
      - create
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps.k8s.io
    resources:
      - hookaction
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - kwok.x-k8s.io
    resources:
      - stages
    verbs:
      - list
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - mutatingwebhookconfigurations
      - validatingwebhookconfigurations
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: stagedoor
subjects:
  - kind: ServiceAccount
    namespace: stagedoor
    name: stagedoor
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: stagedoor
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - create
  - apiGroups:
      - ""
    resources:
      - secrets
    resourceNames:
      - stagedoor-tls-self-managed
    verbs:
      - get
      - list
      - watch
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stagedoor
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: stagedoor
subjects:
  - kind: ServiceAccount
    namespace: stagedoor
    name: stagedoor
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stagedoor-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    app.kubernetes.io/name: stagedoor
rules:
  - apiGroups:
      - apps.k8s.io
    resources:
      - executionhook
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps.k8s.io
    resources:
      - hookaction
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stagedoor-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    app.kubernetes.io/name: stagedoor
rules:
  - apiGroups:
      - apps.k8s.io
    resources:
      - executionhook
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - apps.k8s.io
    resources:
      - hookaction
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
---
apiVersion: v1
kind: Service
metadata:
  name: stagedoor
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
spec:
  selector:
    app.kubernetes.io/name: stagedoor
    app.kubernetes.io/component: webhook
  ports:
    - name: https
      port: 443
      targetPort: https
      protocol: TCP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stagedoor
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: stagedoor
      app.kubernetes.io/component: webhook
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        stagedoor.internal/spread: "true"
        app.kubernetes.io/name: stagedoor
        app.kubernetes.io/component: webhook
    spec:
      serviceAccountName: stagedoor
      containers:
        - name: webhook
          image: stagedoor:local
          imagePullPolicy: IfNotPresent
          readinessProbe:
            httpGet:
              path: /readyz
              port: probes
            timeoutSeconds: 5
            periodSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: probes
            timeoutSeconds: 5
            periodSeconds: 10
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
            runAsGroup: 65532
          args:
            - serve
            - "--host=::"
            - "--tls=self-managed"
            - "--namespace=stagedoor"
            - "--cluster"
            - "--shutdown-delay=10"
          ports:
            - name: https
              containerPort: 8443
              protocol: TCP
            - name: probes
              containerPort: 8080
              protocol: TCP
          resources:
            requests:
              cpu: 50m
              memory: 128Mi
            limits:
              memory: 512Mi
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: stagedoor
                    app.kubernetes.io/component: webhook
                  matchExpressions:
                    - key: stagedoor.internal/spread
                      operator: DoesNotExist
                topologyKey: kubernetes.io/hostname
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: type
                    operator: NotIn
                    values:
                      - kwok
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/name: stagedoor
              app.kubernetes.io/component: webhook
          matchLabelKeys:
            - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
      terminationGracePeriodSeconds: 30
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      tolerations:
        - key: node-role.kubernetes.io/control-plane
          operator: Exists
          effect: NoSchedule
        - key: node-role.kubernetes.io/master
          operator: Exists
          effect: NoSchedule
        - key: node.kubernetes.io/unreachable
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 20
        - key: node.kubernetes.io/not-ready
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 20
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: stagedoor
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: stagedoor
      app.kubernetes.io/component: webhook
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    admissions.enforcer/disabled: "true"
webhooks:
  - name: stage.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /mutate
    rules:
      - apiGroups:
          - kwok.x-k8s.io
        apiVersions:
          - v1alpha1
        resources:
          - stages
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    matchConditions:
      - name: changes-more-than-metadata
        expression: "oldObject == null || (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec : has(oldObject.spec))"
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions:
      - v1
    reinvocationPolicy: IfNeeded
  - name: executionhook.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /mutate
    rules:
      - apiGroups:
          - apps.k8s.io
        apiVersions:
          - v1alpha1
        resources:
          - executionhook
          - executionhook/status
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    matchConditions:
      - name: changes-more-than-metadata
        expression: "oldObject == null || (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec : has(oldObject.spec)) || (has(object.status) ? !has(oldObject.status) || object.status != oldObject.status : has(oldObject.status))"
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions:
      - v1
    reinvocationPolicy: IfNeeded
  - name: hookaction.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /mutate
    rules:
      - apiGroups:
          - apps.k8s.io
        apiVersions:
          - v1alpha1
        resources:
          - hookaction
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    matchConditions:
      - name: changes-more-than-metadata
        expression: "oldObject == null || (has(object.action) ? !has(oldObject.action) || object.action != oldObject.action : has(oldObject.action)) || (has(object.timeoutSeconds) ? !has(oldObject.timeoutSeconds) || object.timeoutSeconds != oldObject.timeoutSeconds : has(oldObject.timeoutSeconds))"
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions:
      - v1
    reinvocationPolicy: IfNeeded
  - name: node.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /mutate
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - nodes
          - nodes/status
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    matchConditions:
      - name: has-config-source
        expression: has(object.spec.configSource) || (has(object.status) && has(object.status.config))
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    sideEffects: None
    admissionReviewVersions:
      - v1
    reinvocationPolicy: IfNeeded
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    admissions.enforcer/disabled: "true"
webhooks:
  - name: stage.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /validate
    rules:
      - apiGroups:
          - kwok.x-k8s.io
        apiVersions:
          - v1alpha1
        resources:
          - stages
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    matchConditions:
      - name: changes-more-than-metadata
        expression: "oldObject == null || (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec : has(oldObject.spec))"
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions:
      - v1
  - name: executionhook.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /validate
    rules:
      - apiGroups:
          - apps.k8s.io
        apiVersions:
          - v1alpha1
        resources:
          - executionhook
          - executionhook/status
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    matchConditions:
      - name: changes-more-than-metadata
        expression: "oldObject == null || (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec : has(oldObject.spec)) || (has(object.status) ? !has(oldObject.status) || object.status != oldObject.status : has(oldObject.status))"
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions:
      - v1
  - name: hookaction.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /validate
    rules:
      - apiGroups:
          - apps.k8s.io
        apiVersions:
          - v1alpha1
        resources:
          - hookaction
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    matchConditions:
      - name: changes-more-than-metadata
        expression: "oldObject == null || (has(object.action) ? !has(oldObject.action) || object.action != oldObject.action : has(oldObject.action)) || (has(object.timeoutSeconds) ? !has(oldObject.timeoutSeconds) || object.timeoutSeconds != oldObject.timeoutSeconds : has(oldObject.timeoutSeconds))"
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions:
      - v1
  - name: node.stagedoor.internal
    clientConfig:
      service:
        namespace: stagedoor
        name: stagedoor
        port: 443
        path: /validate
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - nodes
          - nodes/status
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    matchConditions:
      - name: has-config-source
        expression: has(object.spec.configSource) || (has(object.status) && has(object.status.config))
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    sideEffects: None
    admissionReviewVersions:
      - v1
