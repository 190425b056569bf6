{{- if .Values.evaluation.enabled }}
{{- $evaluation := printf "%s-evaluation" (include "lakehouse.name" .) }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "lakehouse.metadata" (list . "evaluation") | nindent 2 }}
data:
  {{- (.Files.Glob "files/{databases.sql,evaluation/*}").AsConfig | nindent 2 }}
{{- range $name, $part := include "lakehouse.evaluation.parts" . | fromYaml }}
{{- $this := list $ $name }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "lakehouse.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "lakehouse.selector" $this | nindent 4 }}
  ports: [{ port: {{ .port }} }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "lakehouse.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ include "lakehouse.name" $ }}-{{ $name }}
  selector:
    matchLabels:
      {{- include "lakehouse.selector" $this | nindent 6 }}
  template:
    metadata:
      # No version among them, so that an upgrade of Lakehouse doesn't restart this pod.
      labels:
        {{- include "lakehouse.selector" $this | nindent 8 }}
    spec:
      {{- $ids := dict "runAsUser" .user "runAsGroup" .user "fsGroup" .user "fsGroupChangePolicy" "OnRootMismatch" }}
      {{- include "lakehouse.podBasics" (list $ $ids) | nindent 6 }}
      containers:
        - name: {{ $name }}
          image: {{ index $.Values.evaluation.images $name | quote }}
          command: [sh, /scripts/{{ $name }}.sh]
          {{- include "lakehouse.containerBasics" $ | nindent 10 }}
          env:
            {{- range .keys }}
            - name: {{ upper . | replace "-" "_" }}
              valueFrom: { secretKeyRef: { name: {{ $evaluation }}, key: {{ . }} } }
            {{- end }}
          ports: [{ containerPort: {{ .port }} }]
          startupProbe:
            exec: { command: [test, -e, /tmp/prepared] }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            tcpSocket: { port: {{ .port }} }
            periodSeconds: 3
          resources:
            requests: {{ toJson $.Values.evaluation.requests }}
            limits: { cpu: "2", memory: 2Gi }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: scripts, mountPath: /scripts, readOnly: true }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: scripts, configMap: { name: {{ $evaluation }} } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $.Values.evaluation.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: { requests: { storage: {{ $.Values.evaluation.size }} } }
{{- if $.Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "lakehouse.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "lakehouse.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: {{ .port }} }]
      from:
        {{- range include "lakehouse.services" $ | fromYaml }}
        {{- if include "lakehouse.evaluation.uses" (list $part .) }}
        - {{ include "lakehouse.peer" (list $ .name) }}
        {{- end }}
        {{- end }}
{{- end }}
{{- end }}
{{- end }}
