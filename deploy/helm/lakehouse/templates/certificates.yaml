{{- if .Values.tls.issuerRef }}
{{- range $name, $service := include "lakehouse.services" . | fromYaml }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "lakehouse.metadata" (list $ $name) | nindent 2 }}
spec:
  secretName: {{ include "lakehouse.name" $ }}-{{ $name }}-tls
  issuerRef: {{ toJson $.Values.tls.issuerRef }}
  dnsNames:
    - {{ include "lakehouse.host" (list $ (print $name "-pods")) }}
    {{- if .http }}
    - {{ include "lakehouse.host" (list $ $name) }}
    {{- end }}
{{- end }}
{{- end }}
