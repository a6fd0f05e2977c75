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
  name: stagedoor-operator
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stagedoor-operator
  labels:
    app.kubernetes.io/name: stagedoor
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    resourceNames:
      - executionhook.apps.k8s.io
      - hookaction.apps.k8s.io
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterrolebindings
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - mutatingwebhookconfigurations
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    resourceNames:
      - stagedoor-operator
    verbs:
      - get
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    resourceNames:
      - stagedoor-view
      - stagedoor-edit
    verbs:
      - get
      - delete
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
  name: stagedoor-operator
  labels:
    app.kubernetes.io/name: stagedoor
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: stagedoor-operator
subjects:
  - kind: ServiceAccount
    namespace: stagedoor
    name: stagedoor-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: stagedoor-operator
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
rules:
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - ""
    resources:
      - services
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - apps
    resources:
      - deployments
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - configmaps
    resourceNames:
      - stagedoor-policy
      - stagedoor-client-ca
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - cert-manager.io
    resources:
      - issuers
    resourceNames:
      - stagedoor-root
      - stagedoor-ca
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - cert-manager.io
    resources:
      - certificates
    resourceNames:
      - stagedoor-ca
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - podmonitors
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - prometheusrules
    resourceNames:
      - stagedoor
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - secrets
    resourceNames:
      - stagedoor-tls-self-managed
      - stagedoor-tls-service-ca
      - stagedoor-tls-cert-manager
      - stagedoor-tls-cert-manager-ca
    verbs:
      - get
      - delete
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - stagedoor-operator
    verbs:
      - get
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - apps.k8s.io
    resources:
      - hookaction
    resourceNames:
      - stagedoor-probe
    verbs:
      - create
      - patch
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
  name: stagedoor-operator
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: stagedoor-operator
subjects:
  - kind: ServiceAccount
    namespace: stagedoor
    name: stagedoor-operator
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stagedoor-operator
  namespace: stagedoor
  labels:
    app.kubernetes.io/name: stagedoor
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: stagedoor
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: stagedoor
        app.kubernetes.io/component: operator
      annotations:
        stagedoor.internal/image: stagedoor:local
    spec:
      serviceAccountName: stagedoor-operator
      containers:
        - name: operator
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
            - operator
            - "--host=::"
            - "--namespace=stagedoor"
          env:
            - name: STAGEDOOR_IMAGE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['stagedoor.internal/image']
          ports:
            - name: probes
              containerPort: 8080
              protocol: TCP
          resources:
            requests:
              cpu: 10m
              memory: 96Mi
            limits:
              memory: 256Mi
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: type
                    operator: NotIn
                    values:
                      - kwok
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
