{{- $services := include "lakehouse.services" . | fromYaml }}
{{- $pods := list }}
{{- range $services }}{{ if .replicas }}{{ $pods = append $pods (include "lakehouse.host" (list $ (print .name "-pods"))) }}{{ end }}{{ end }}
{{- $scheme := ternary "https" "http" .Values.tls.enabled }}
apiVersion: v1
kind: Pod
metadata:
  {{- include "lakehouse.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
spec:
  {{- include "lakehouse.podBasics" (list . .Values.defaults.podSecurityContext) | nindent 2 }}
  restartPolicy: Never
  nodeSelector: {{ toJson .Values.defaults.nodeSelector }}
  tolerations: {{ toJson .Values.defaults.tolerations }}
  containers:
    - name: test
      image: {{ include "lakehouse.image" . | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      command: [node, --input-type=module, --eval, {{ .Files.Get "files/smoke.mjs" | quote }}]
      {{- include "lakehouse.containerBasics" . | nindent 6 }}
      resources:
        requests: { cpu: 50m, memory: 64Mi }
        limits: { cpu: 500m, memory: 256Mi }
      env:
        - { name: PODS, value: {{ join "," $pods | quote }} }
        - { name: LAKEHOUSE_URL, value: "{{ $scheme }}://{{ include "lakehouse.host" (list . "gateway") }}:7300" }
        {{- if $services.sharing.replicas }}
        - { name: SHARING_URL, value: "{{ $scheme }}://{{ include "lakehouse.host" (list . "sharing") }}:7303" }
        {{- end }}
        {{- if .Values.tests.statement }}
        - name: LAKEHOUSE_TOKEN
          valueFrom: { secretKeyRef: { name: {{ include "lakehouse.keysSecret" . | quote }}, key: admin-token } }
        {{- end }}
  {{- if .Values.tls.enabled }}
        - { name: NODE_EXTRA_CA_CERTS, value: /etc/lakehouse/tls/ca.crt }
      volumeMounts: [{ name: tls, mountPath: /etc/lakehouse/tls, readOnly: true }]
  volumes:
    - name: tls
      secret: { secretName: {{ include "lakehouse.name" . }}-gateway-tls, items: [{ key: ca.crt, path: ca.crt }] }
  {{- end }}
