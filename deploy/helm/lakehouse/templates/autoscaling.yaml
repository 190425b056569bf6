{{- $query := printf "%s-query" (include "lakehouse.name" .) }}
{{- with .Values.autoscaling }}
{{- if eq .kind "hpa" }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "lakehouse.metadata" (list $ "query") | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $query }} }
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ .cpuPercent }} }
{{- else if eq .kind "keda" }}
{{- $pods := printf `component="query",namespace="%s",pod=~"%s-.*"` $.Release.Namespace $query }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "lakehouse.metadata" (list $ "query") | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ $query }} }
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ quote .prometheusUrl }}
        query: {{ printf `sum(avg_over_time(lakehouse_queue_depth{pool="statements",%s}[1m]))` $pods | quote }}
        threshold: {{ quote .queuedPerReplica }}
    # An empty queue doesn't mean that pods are idle. This keeps enough of them for the statements that are running.
    - type: prometheus
      metadata:
        serverAddress: {{ quote .prometheusUrl }}
        query: {{ printf `sum(avg_over_time(lakehouse_engines_busy{pool="statements",%s}[1m]) / lakehouse_engines_limit{pool="statements",%s})` $pods $pods | quote }}
        threshold: "0.8"
{{- end }}
{{- end }}
