# Generated from src/install by "npm run generate". To change it, use a kustomize overlay.
images:
  - kind: Deployment
    path: spec/template/metadata/annotations/stagedoor.internal\/image
