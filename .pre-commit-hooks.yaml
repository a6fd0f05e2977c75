- id: stagedoor
  name: stagedoor check
  description: Checks KWOK Stages, ExecutionHooks, HookActions and Node config sources.
  entry: stagedoor check
  language: node
  files: \.ya?ml$
  require_serial: true
