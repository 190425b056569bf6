{{- range $name, $service := include "lakehouse.services" . | fromYaml }}
{{- $this := list $ $name }}
{{- $mounted := include "lakehouse.mounted" (list $ $service) | fromYaml }}
{{- $claim := and (eq $name "maintenance") $.Values.backup.existingClaim }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "lakehouse.metadata" $this | nindent 2 }}
  annotations: {{ toJson .serviceAccountAnnotations }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "lakehouse.metadata" $this | nindent 2 }}
spec:
  {{- if not .autoscaled }}
  replicas: {{ .replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  selector:
    matchLabels:
      {{- include "lakehouse.selector" $this | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "lakehouse.labels" $this | fromYaml) .podLabels | toJson }}
      annotations: {{ toJson .podAnnotations }}
    spec:
      {{- include "lakehouse.podBasics" (list $ .podSecurityContext) | nindent 6 }}
      serviceAccountName: {{ include "lakehouse.name" $ }}-{{ $name }}
      terminationGracePeriodSeconds: {{ add .stopDelaySeconds .drainSeconds 20 }}
      {{- range $field, $value := pick $service "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "lakehouse.selector" $this | nindent 14 }}
        {{- end }}
      {{- if and $.Values.evaluation.enabled .holds }}
      initContainers:
        {{- include "lakehouse.evaluation.wait" (list $ $service) | nindent 8 }}
      {{- end }}
      containers:
        - name: {{ $name }}
          image: {{ include "lakehouse.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [serve, {{ $name }}]
          {{- include "lakehouse.containerBasics" $ | nindent 10 }}
          env:
            {{- include "lakehouse.environment" (list $ $service) | nindent 12 }}
          ports:
            - { name: grpc, containerPort: 7301 }
            - { name: metrics, containerPort: 9464 }
            {{- if eq $name "gateway" }}
            - { name: postgres, containerPort: 7302 }
            {{- end }}
            {{- with .http }}
            - { name: http, containerPort: {{ . }} }
            {{- end }}
          # Alive while the process answers, migrations included: a restart mends no outage of another part.
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          # Ready once it has migrated, while it reaches what it can't work without, until it is told to stop.
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 3
            timeoutSeconds: 5
            failureThreshold: 3
          resources: {{ toJson .resources }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if not .http }}
            - { name: scratch, mountPath: /scratch }
            {{- end }}
            {{- if $claim }}
            - { name: backups, mountPath: /backups }
            {{- end }}
            {{- range $folder, $_ := $mounted }}
            - { name: {{ $folder }}, mountPath: /etc/lakehouse/{{ $folder }}, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 256Mi } }
        {{- with and (not .http) .scratch }}
        - name: scratch
          {{- if .storageClassName }}
          ephemeral:
            volumeClaimTemplate:
              spec:
                accessModes: [ReadWriteOnce]
                storageClassName: {{ quote .storageClassName }}
                resources: { requests: { storage: {{ .size }} } }
          {{- else }}
          emptyDir: { sizeLimit: {{ .size }} }
          {{- end }}
        {{- end }}
        {{- if $claim }}
        - { name: backups, persistentVolumeClaim: { claimName: {{ quote $claim }} } }
        {{- end }}
        {{- range $folder, $secret := $mounted }}
        - { name: {{ $folder }}, secret: {{ toJson $secret }} }
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "lakehouse.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "lakehouse.selector" $this | nindent 6 }}
{{- end }}
