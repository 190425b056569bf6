{{- range $kind, $ingress := .Values.ingress }}
{{- if .host }}
{{- $service := ternary "sharing" "gateway" (eq $kind "sharing") }}
{{- $grpc := eq $kind "grpc" }}
{{- /* Statements take minutes, and uploads are gigabytes. Other controllers ignore these, and need their own. */}}
{{- $nginx := dict "backend-protocol" (print (ternary "GRPC" "HTTP" $grpc) (ternary "S" "" $.Values.tls.enabled))
  "proxy-body-size" "0" "proxy-buffering" "off" "proxy-request-buffering" "off" "proxy-read-timeout" "960" "proxy-send-timeout" "960" }}
{{- $annotations := deepCopy .annotations }}
{{- range $key, $value := $nginx }}{{ $_ := merge $annotations (dict (print "nginx.ingress.kubernetes.io/" $key) $value) }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "lakehouse.metadata" (list $ $service $kind) | nindent 2 }}
  annotations: {{ toJson $annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  # Without a Secret, the controller's default certificate serves.
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: {{ ternary "/delta-sharing" "/" (eq $kind "sharing") }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "lakehouse.name" $ }}-{{ $service }}
                port: { name: {{ ternary "grpc" "http" $grpc }} }
{{- end }}
{{- end }}
