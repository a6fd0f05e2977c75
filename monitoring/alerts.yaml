# Prometheus alert rules. For the Prometheus Operator, this is the `spec` of a PrometheusRule.
groups:
  - name: stagedoor
    rules:
      # Each issuer renews long before this, so renewal has been failing for a while.
      - alert: StagedoorCertificateExpiring
        expr: (stagedoor_certificate_expiry_timestamp_seconds > 0) - time() < 7 * 86400
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: The webhook's certificate has less than a week left, after which every call to it fails.

      - alert: StagedoorCertificateNotLoading
        expr: increase(stagedoor_certificate_reload_failures_total[1h]) > 0 unless increase(stagedoor_certificate_reloads_total[1h]) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The webhook could not load or renew a certificate, and serves its old one. Its log says why.

      # A counter first appears at 1, which increase() alone would miss.
      - alert: StagedoorErrors
        expr: |
          sum by (namespace, job) (
            increase(stagedoor_reviews_total{outcome="error"}[10m]) > 0
            or (stagedoor_reviews_total{outcome="error"} unless stagedoor_reviews_total offset 10m)
          )
        labels: { severity: warning }
        annotations:
          summary: The webhook could not judge a write, through a bug or a failed access review. Its log says why.

      - alert: StagedoorSlow
        expr: histogram_quantile(0.99, sum by (namespace, job, le) (rate(stagedoor_review_duration_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than one review in a hundred takes over 250 ms, and holds up its write as long.

      # From the API server's metrics, since a webhook cannot count the calls that never reach it.
      - alert: StagedoorUnreachable
        expr: |
          sum(rate(apiserver_admission_webhook_rejection_count{name=~".+[.]stagedoor[.]internal", error_type="calling_webhook_error"}[5m])) > 0
          or sum(rate(apiserver_admission_webhook_fail_open_count{name=~".+[.]stagedoor[.]internal"}[5m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The API server cannot call the webhook, so writes are blocked or unchecked. Run "stagedoor status".
