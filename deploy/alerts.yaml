# Prometheus rules for portals that are scraped as the job "assay".
groups:
  - name: assay
    rules:
      - alert: AssayPortalDown
        expr: up{job="assay"} == 0 or assay_ready == 0
        for: 3m
        annotations:
          summary: "{{ $labels.instance }} is down, or lacks its database. Run `assay doctor` there."
      - alert: AssayBlobStoreDown
        expr: assay_blob_store_up == 0
        for: 3m
        annotations:
          summary: "{{ $labels.instance }} cannot reach the blob store, so no run can start or end."
      - alert: AssayErrors
        expr: increase(assay_logged_errors_total[10m]) > 10
        annotations:
          summary: "{{ $labels.instance }} is logging errors."
      - alert: AssayDiskLow
        expr: assay_data_folder_free_bytes < 10 * 2^30
        for: 10m
        annotations:
          summary: "The data folder of {{ $labels.instance }} has less than 10 GB free."
      - alert: AssayNoRunner
        expr: max(assay_runs_waiting) > 0 and max(assay_runners_online) == 0
        for: 10m
        annotations:
          summary: Runs are waiting, and no runner is online.
      - alert: AssayRunsHeld
        expr: max(assay_runs_held) > 0
        for: 30m
        annotations:
          summary: Runs are held after faults of ours. A maintainer must release them.
