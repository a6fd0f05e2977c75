# What the Stages in this folder should do: stagedoor test examples/simulate
apiVersion: stagedoor.internal/v1alpha1
kind: StageTest
stages: [.]
cases:
  - name: one job in ten fails
    object: job-pod.yaml
    expect:
      - { that: '.status.phase == "Running"', at: 5s }
      - { that: '.status.phase == "Failed"', chance: 10% }
      - { end: settled }
  - name: a job that is evicted in mid-run never finishes
    object: job-pod.yaml
    events:
      - { at: 5s, delete: true }
    expect:
      - { ever: .metadata.deletionTimestamp }
      - { plays: job-succeed, chance: 0% }
      - { end: deleted }
  - name: a new label starts the wait again
    object: job-pod.yaml
    events:
      - { at: 5s, patch: { metadata: { labels: { team: data } } } }
    until: 9s
    expect:
      - { plays: job-fail, chance: 0% }
