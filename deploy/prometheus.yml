# Name every host, standbys too, by its own HTTP port: a proxy would mix their figures.
scrape_configs:
  - job_name: tablecast
    scrape_interval: 15s
    metrics_path: /metrics
    static_configs:
      - targets: ["127.0.0.1:8080"]
