version: 2
updates:
  - package-ecosystem: npm
    directory: /
    schedule:
      interval: weekly
    # A release that was tampered with is usually withdrawn within days. Security updates do not wait.
    cooldown:
      default-days: 7
    groups:
      libraries:
        dependency-type: production
        update-types: [minor, patch]
      tools:
        dependency-type: development
        update-types: [minor, patch]
    # CONTRIBUTING.md says under "Compatibility" why these stay.
    ignore:
      - { dependency-name: '@kubernetes/client-node', update-types: ['version-update:semver-major'] }
      - { dependency-name: '@types/node', update-types: ['version-update:semver-major'] }
      - { dependency-name: fast-check, update-types: ['version-update:semver-major'] }
      - { dependency-name: typescript, update-types: ['version-update:semver-major'] }
      - { dependency-name: vitest, update-types: ['version-update:semver-major'] }

  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
    cooldown:
      default-days: 7
    groups:
      actions:
        patterns: ['*']
