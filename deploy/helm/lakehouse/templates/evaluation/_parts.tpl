{{/* The three parts. Each runs its script from files/evaluation, on its own volume, with some keys of the Secret. */}}
{{- define "lakehouse.evaluation.parts" -}}
postgres:
  port: 5432
  # The official image's own user.
  user: 999
  usedBy: [database, ducklake]
  keys: [password-superuser, password-owner, password-catalog, password-ingest, password-maintenance, password-sharing, password-ducklake, password-reader]
s3: { port: 8333, user: 1000, usedBy: [storage], keys: [access-key-id, secret-access-key] }
nats: { port: 4222, user: 1000, usedBy: [nats], keys: [nats-token] }
{{- end }}

{{- define "lakehouse.evaluation.uses" -}}
{{- range (first .).usedBy }}{{ if has . (last $).holds }}true{{ end }}{{ end -}}
{{- end }}

{{/* Takes the root and a service. Without it, the service would fail to start, and be tried again ever more slowly. */}}
{{- define "lakehouse.evaluation.wait" -}}
{{- $ := first . -}}
{{- $service := last . -}}
- name: wait
  image: {{ include "lakehouse.image" $ | quote }}
  imagePullPolicy: {{ $.Values.image.pullPolicy }}
  command:
    - bash
    - -c
    - 'for part; do until timeout 2 bash -c "true </dev/tcp/$part" 2>/dev/null; do sleep 1; done; done'
    - wait
    {{- range $name, $part := include "lakehouse.evaluation.parts" $ | fromYaml }}
    {{- if include "lakehouse.evaluation.uses" (list $part $service) }}
    - {{ include "lakehouse.host" (list $ $name) }}/{{ .port }}
    {{- end }}
    {{- end }}
  {{- include "lakehouse.containerBasics" $ | nindent 2 }}
  resources: {{ toJson $service.resources }}
{{- end }}
