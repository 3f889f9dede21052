# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a broken model alerts, and a sound one beside it does not
    interval: 1m
    input_series:
      - {series: 'seasoned_model_calls_total{model="broken",result="unavailable"}', values: 0+10x30}
      - {series: 'seasoned_model_calls_total{model="sound",result="unavailable"}', values: 0+1x30}
      - {series: 'seasoned_model_calls_total{model="sound",result="ok"}', values: 0+100x30}
    alert_rule_test:
      - eval_time: 25m
        alertname: SeasonedModelUnavailable
        exp_alerts:
          - exp_labels: {severity: warning, model: broken}
            exp_annotations:
              summary: Most calls to broken fail.
              description: seasoned doctor says why. Its events are deferred, not lost.
  - name: a lag alerts while it grows, and not while it shrinks
    interval: 1m
    input_series:
      - {series: seasoned_consumer_lag, values: 20000+1000x30 50000-500x30}
    alert_rule_test:
      - eval_time: 25m
        alertname: SeasonedLagGrows
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Events come faster than they are judged.
              description: Add workers, or raise SEASONED_JUDGE_CONCURRENCY.
      - {eval_time: 55m, alertname: SeasonedLagGrows, exp_alerts: []}
