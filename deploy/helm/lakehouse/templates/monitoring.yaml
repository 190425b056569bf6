{{- if .Values.monitoring.prometheusOperator }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "lakehouse.metadata" (list . "metrics") | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  # So that the job is called lakehouse.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{ omit (include "lakehouse.selector" (list . "any") | fromYaml) "app.kubernetes.io/component" | toJson }}
  podMetricsEndpoints:
    - { port: metrics, interval: 15s }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "lakehouse.metadata" (list . "alerts") | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "lakehouse.metadata" (list . "dashboard") | nindent 2 }}
    {{- merge (dict "grafana_dashboard" "1") .Values.monitoring.labels | toYaml | nindent 4 }}
data:
  lakehouse.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
