# Generated from src/install by "npm run generate". To change it, use a kustomize overlay.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: executionhook.apps.k8s.io
  labels:
    app.kubernetes.io/name: stagedoor
  annotations:
    api-approved.kubernetes.io: unapproved, an alpha API that Kubernetes does not ship
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: apps.k8s.io
  names:
    kind: ExecutionHook
    listKind: ExecutionHookList
    plural: executionhook
    singular: executionhook
    shortNames:
      - eh
    categories:
      - executionhook
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Action
          type: string
          jsonPath: .spec.actionName
        - name: Selection
          type: string
          jsonPath: .spec.podSelection.type
        - name: Succeeded-In
          type: string
          jsonPath: .status.hookStatuses[?(@.succeed==true)].podName
        - name: Failed-In
          type: string
          jsonPath: .status.hookStatuses[?(@.succeed==false)].podName
        - name: Error
          type: string
          jsonPath: .status.hookStatuses[?(@.succeed==false)].error.errorType
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: "An ExecutionHook asks for a HookAction to be run in the containers that it selects. stagedoor only validates it: a controller of your own must run it, and write its status."
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What to run, and where.
              type: object
              properties:
                actionName:
                  description: The name of a HookAction in the same namespace. Required.
                  type: string
                podSelection:
                  description: "Where the action runs: exactly one of podContainerNamesList and podContainerSelector. Required."
                  type: object
                  properties:
                    type:
                      description: NamesList or Selector, after the member that is set. It is filled in for you.
                      type: string
                    podContainerNamesList:
                      description: Pods and their containers, by name.
                      type: array
                      items:
                        type: object
                        properties:
                          podName:
                            description: The name of a pod in the hook's namespace. Required.
                            type: string
                          containerNames:
                            description: Containers of that pod. If absent, all of them.
                            type: array
                            items:
                              type: string
                    podContainerSelector:
                      description: Pods by label, and their containers by name.
                      type: object
                      properties:
                        podSelector:
                          description: Selects pods by label. The default, {}, selects every pod in the namespace.
                          type: object
                          properties:
                            matchLabels:
                              description: Labels that a pod must have, all of them.
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              description: Requirements that a pod must meet, all of them.
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    description: A label key.
                                    type: string
                                  operator:
                                    description: In, NotIn, Exists or DoesNotExist.
                                    type: string
                                  values:
                                    description: At least one for In and NotIn, and none otherwise.
                                    type: array
                                    items:
                                      type: string
                        containerList:
                          description: Containers of the selected pods. If absent, all of them.
                          type: array
                          items:
                            type: string
            status:
              description: How the action went, as its controller reports it.
              type: object
              properties:
                hookStatuses:
                  description: One entry for each container.
                  type: array
                  items:
                    type: object
                    properties:
                      podName:
                        description: The pod in which the action ran. Required.
                        type: string
                      containerName:
                        description: The container in which the action ran. Required.
                        type: string
                      timestamp:
                        description: When the action started.
                        type: string
                        format: date-time
                      succeed:
                        description: Whether the action succeeded. Absent until that is known.
                        type: boolean
                      error:
                        description: The last error, if there was one.
                        type: object
                        properties:
                          errorType:
                            description: Timeout or Error. Required.
                            type: string
                          message:
                            description: What went wrong, for people. Cut to 1,024 bytes.
                            type: string
                          reason:
                            description: What went wrong, for programs. Cut to 1,024 bytes.
                            type: string
                          timestamp:
                            description: When it went wrong.
                            type: string
                            format: date-time
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hookaction.apps.k8s.io
  labels:
    app.kubernetes.io/name: stagedoor
  annotations:
    api-approved.kubernetes.io: unapproved, an alpha API that Kubernetes does not ship
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: apps.k8s.io
  names:
    kind: HookAction
    listKind: HookActionList
    plural: hookaction
    singular: hookaction
    shortNames:
      - ha
    categories:
      - hookaction
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Program
          type: string
          jsonPath: .action.exec.command[0]
        - name: Timeout
          type: integer
          jsonPath: .timeoutSeconds
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: "A HookAction is a command that ExecutionHooks in its namespace ask to have run in containers. stagedoor only validates it: a controller of your own must run it."
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            action:
              description: What a hook does in each container. Required.
              type: object
              properties:
                exec:
                  description: A command to run in each selected container. Required.
                  type: object
                  properties:
                    command:
                      description: "The program and its arguments. No shell runs it: for shell syntax, write [sh, -c, \"...\"]. Required."
                      type: array
                      items:
                        type: string
                httpGet:
                  description: "Not supported, and refused: use exec."
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                tcpSocket:
                  description: "Not supported, and refused: use exec."
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
            timeoutSeconds:
              description: When retries of a failed action stop. If absent or 0, it is retried until the hook is deleted.
              type: integer
              format: int64
