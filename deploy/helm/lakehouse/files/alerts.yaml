# Prometheus rules. Each alert has an entry of its name in docs/runbook.md.
groups:
  - name: lakehouse
    rules:
      - alert: LakehouseServiceAbsent
        expr: >-
          count by (namespace, component) (lakehouse_dependency_up offset 1h)
          unless count by (namespace, component) (lakehouse_dependency_up)
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.component }} is running.
          runbook: docs/runbook.md#lakehouseserviceabsent
      - alert: LakehousePartUnreachable
        expr: min by (namespace, component, part) (lakehouse_dependency_up{part!="nats"}) == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: A replica of {{ $labels.component }} can't reach {{ $labels.part }}.
          runbook: docs/runbook.md#lakehousepartunreachable
      - alert: LakehouseStatementsFailing
        expr: >-
          sum by (namespace) (rate(lakehouse_statements_total{outcome=~"INTERNAL|UNAVAILABLE|ENGINE_LOST|OUTCOME_UNKNOWN|CONFLICT|OVERLOADED"}[5m]))
          / sum by (namespace) (rate(lakehouse_statements_total[5m])) > 0.02
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of statements fail through no fault of their callers."
          runbook: docs/runbook.md#lakehousestatementsfailing
      - alert: LakehousePlanningSlow
        expr: >-
          histogram_quantile(0.95, sum by (namespace, le)
          (rate(lakehouse_request_duration_seconds_bucket{method="PlanStatement"}[5m]))) > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One statement in twenty takes more than a second to plan.
          runbook: docs/runbook.md#lakehouseplanningslow
      - alert: LakehouseQueueLong
        expr: >-
          sum by (namespace) (lakehouse_queue_depth{component="query"})
          > sum by (namespace) (lakehouse_engines_limit{component="query"})
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More statements are waiting than can run.
          runbook: docs/runbook.md#lakehousequeuelong
      - alert: LakehouseEventsLagging
        expr: max by (namespace, stage) (lakehouse_event_lag_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Events have waited {{ $value | humanizeDuration }} at the stage {{ $labels.stage }}.
          runbook: docs/runbook.md#lakehouseeventslagging
      - alert: LakehouseBackgroundWorkFailing
        expr: sum by (namespace, component, chore) (rate(lakehouse_chore_failures_total[10m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.component }} keeps failing to {{ $labels.chore }}."
          runbook: docs/runbook.md#lakehousebackgroundworkfailing
      - alert: LakehouseLoadsStuck
        expr: max by (namespace) (lakehouse_load_age_seconds) > 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A drop has waited {{ $value | humanizeDuration }} to be loaded.
          runbook: docs/runbook.md#lakehouseloadsstuck
      - alert: LakehouseJobsStuck
        expr: max by (namespace, kind, state) (lakehouse_job_age_seconds) > 6 * 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A job of kind {{ $labels.kind }} is {{ $labels.state }} after {{ $value | humanizeDuration }}.
          runbook: docs/runbook.md#lakehousejobsstuck
      - alert: LakehouseJobsFailing
        # A refresh fails for its owner's reasons, and they hear of it by an event.
        expr: sum by (namespace, kind) (increase(lakehouse_jobs_total{state="failed", kind!="refresh"}[2h])) > 0
        labels: { severity: warning }
        annotations:
          summary: A job of kind {{ $labels.kind }} has failed.
          runbook: docs/runbook.md#lakehousejobsfailing
      - alert: LakehouseMaterializedViewBehind
        expr: max by (namespace, schedule) (lakehouse_materialized_view_overdue_seconds) > 7200
        labels: { severity: warning }
        annotations:
          summary: A materialized view lacks a change that its schedule should have brought in {{ $value | humanizeDuration }} ago.
          runbook: docs/runbook.md#lakehousematerializedviewbehind
      - alert: LakehouseBackupOld
        # Before the first backup, the time counts from when maintenance started.
        expr: >-
          (max by (namespace) (lakehouse_backup_age_seconds)
          or time() - min by (namespace) (process_start_time_seconds{component="maintenance"}))
          > 2 * max by (namespace) (lakehouse_backup_interval_seconds)
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: There has been no backup for {{ $value | humanizeDuration }}.
          runbook: docs/runbook.md#lakehousebackupold
      - alert: LakehouseFilesDamaged
        expr: max by (namespace, fault) (lakehouse_integrity_files{fault=~"missing|changed"}) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} files of tables are {{ $labels.fault }}."
          runbook: docs/runbook.md#lakehousefilesdamaged
      - alert: LakehouseDatabaseFailover
        expr: max by (namespace, database, from, until) (lakehouse_failovers) > 0
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.database }} database may have lost its commits from {{ $labels.from }} to {{ $labels.until }}."
          runbook: docs/runbook.md#lakehousedatabasefailover
      - alert: LakehouseTableClosed
        expr: max by (namespace) (lakehouse_tables_closed) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} tables are closed, because their rules may not fit a commit to them."
          runbook: docs/runbook.md#lakehousetableclosed
      - alert: LakehouseTokensExpiring
        expr: max by (namespace) (lakehouse_tokens_expiring{holder="service_account"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} tokens that service accounts use expire within a week."
          runbook: docs/runbook.md#lakehousetokensexpiring
      - alert: LakehouseRecipientTokensExpiring
        expr: max by (namespace) (lakehouse_recipient_tokens_expiring) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} tokens of shares' recipients expire within a week."
          runbook: docs/runbook.md#lakehouserecipienttokensexpiring
