# promtool test rules monitoring/alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy webhook, and one that has no certificate yet
    interval: 1m
    input_series:
      - { series: 'stagedoor_certificate_expiry_timestamp_seconds{pod="a"}', values: 700000+0x60 }
      - { series: 'stagedoor_certificate_expiry_timestamp_seconds{pod="b"}', values: 0+0x60 }
      - { series: stagedoor_certificate_reload_failures_total, values: 0+0x5 1+0x55 }
      - { series: stagedoor_certificate_reloads_total, values: 1+0x6 2+0x54 }
      - { series: 'stagedoor_reviews_total{outcome="error"}', values: 1+0x60 }
      - { series: 'stagedoor_reviews_total{outcome="refused"}', values: 0+9x60 }
      - { series: 'stagedoor_review_duration_seconds_bucket{le="0.25"}', values: 0+100x60 }
      - { series: 'stagedoor_review_duration_seconds_bucket{le="1"}', values: 0+100x60 }
      - { series: 'stagedoor_review_duration_seconds_bucket{le="+Inf"}', values: 0+100x60 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - name: everything wrong at once
    interval: 1m
    input_series:
      - { series: stagedoor_certificate_expiry_timestamp_seconds, values: 500000+0x60 }
      - { series: stagedoor_certificate_reload_failures_total, values: 0+0x5 1+0x55 }
      - { series: stagedoor_certificate_reloads_total, values: 1+0x60 }
      - { series: 'stagedoor_reviews_total{outcome="error"}', values: _x28 1+0x30 }
      - { series: 'stagedoor_review_duration_seconds_bucket{le="0.25"}', values: 0+95x60 }
      - { series: 'stagedoor_review_duration_seconds_bucket{le="1"}', values: 0+100x60 }
      - { series: 'stagedoor_review_duration_seconds_bucket{le="+Inf"}', values: 0+100x60 }
      - series: apiserver_admission_webhook_rejection_count{name="stage.stagedoor.internal",error_type="calling_webhook_error"}
        values: 0+1x60
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="StagedoorCertificateExpiring"}', value: 1 }
          - { labels: '{alertname="StagedoorCertificateNotLoading"}', value: 1 }
          - { labels: '{alertname="StagedoorErrors"}', value: 1 }
          - { labels: '{alertname="StagedoorSlow"}', value: 1 }
          - { labels: '{alertname="StagedoorUnreachable"}', value: 1 }
