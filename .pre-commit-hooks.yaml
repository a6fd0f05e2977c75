- id: stagedoor
  name: stagedoor check
  description: Checks KWOK Stages, ExecutionHooks, HookActions and Node config sources.
  entry: stagedoor check
  language: node
  files: \.ya?ml$
  require_serial: true
- id: stagedoor-fix
  name: stagedoor check --fix
  description: Corrects the mistakes that have only one reading, and reports the rest.
  entry: stagedoor check --fix
  language: node
  files: \.ya?ml$
  require_serial: true
