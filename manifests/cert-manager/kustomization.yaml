# Generated from src/install by "npm run generate". To change it, use a kustomize overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../crds
  - stagedoor.yaml
