{{- if .Values.evaluation.enabled }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (printf "%s-evaluation" (include "lakehouse.name" .))).data }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "lakehouse.metadata" (list . "evaluation") | nindent 2 }}
  # It stays for as long as the volumes do.
  annotations:
    helm.sh/resource-policy: keep
immutable: true
data:
{{- if $kept }}
  {{- toYaml $kept | nindent 2 }}
{{- else }}
  {{- $data := dict }}
  {{- range include "lakehouse.evaluation.parts" . | fromYaml }}{{ range .keys }}{{ $_ := set $data . (randAlphaNum 32) }}{{ end }}{{ end }}
  {{- $url := printf "postgres://%%s:%%s@%s:5432/%%s" (include "lakehouse.host" (list . "postgres")) }}
  {{- range list "catalog" "ingest" "maintenance" "sharing" }}
  {{- $_ := set $data . (printf $url (print "lakehouse_" .) (index $data (print "password-" .)) "lakehouse") }}
  {{- end }}
  {{- $_ := set $data "ducklake" (printf $url "ducklake" (index $data "password-ducklake") "ducklake") }}
  {{- $_ := set $data "ducklake-read" (printf $url "ducklake_reader" (index $data "password-reader") "ducklake") }}
  {{- $_ := set $data "url" (printf "nats://%s@%s:4222" (index $data "nats-token") (include "lakehouse.host" (list . "nats"))) }}
  {{- range $key, $value := $data }}
  {{ $key }}: {{ b64enc $value }}
  {{- end }}
{{- end }}
{{- end }}
