{{- /* What values.schema.json can't say. Every mistake is named at once. */ -}}
{{- $mistakes := list -}}
{{- with .Values -}}
{{- $nats := or .nats.url .nats.existingSecret -}}
{{- $external := not .evaluation.enabled -}}
{{- $backups := or .backup.location .backup.existingClaim -}}
{{- $found := dict
  "Set postgres.existingSecret, or evaluation.enabled=true to try Lakehouse." (and $external (not .postgres.existingSecret))
  "Set storage.bucket." (and $external (not .storage.bucket))
  "Set nats.url or nats.existingSecret." (and $external (not $nats))
  "Set nats.url or nats.existingSecret, not both." (and .nats.url .nats.existingSecret)
  "evaluation.enabled runs its own Postgres, store and NATS, so set none of those." (and .evaluation.enabled (or .postgres.existingSecret .storage.bucket .storage.endpoint .storage.existingSecret $nats))
  "backup.everyHours needs backup.location or backup.existingClaim." (and $external .backup.everyHours (not $backups))
  "Set backup.location or backup.existingClaim, not both." (and .backup.location .backup.existingClaim)
  "backup.location must not be in storage.bucket." (and .storage.bucket (hasPrefix (printf "s3://%s/" .storage.bucket) (print .backup.location "/")))
  "autoscaling.minReplicas is above autoscaling.maxReplicas." (gt (int .autoscaling.minReplicas) (int .autoscaling.maxReplicas))
  "autoscaling.kind=keda needs autoscaling.prometheusUrl." (and (eq .autoscaling.kind "keda") (not .autoscaling.prometheusUrl))
  "query.replicas and autoscaling can't both set the number of pods." (and (ne .autoscaling.kind "none") .query.replicas)
  "tls.issuerRef needs tls.enabled=true." (and .tls.issuerRef (not .tls.enabled))
  "ingress.grpc.host must differ from ingress.http.host." (and .ingress.grpc.host (eq .ingress.grpc.host .ingress.http.host))
  "model.url needs model.name." (and .model.url (not .model.name))
  "oidc.issuer needs publicUrl or ingress.http.host, for the redirect after signing in." (and .oidc.issuer $external (not (or .publicUrl .ingress.http.host)))
-}}
{{- range $mistake, $made := $found }}{{ if $made }}{{ $mistakes = append $mistakes $mistake }}{{ end }}{{ end -}}
{{- end -}}
{{- if $mistakes }}{{ fail (printf "The values have mistakes:\n  %s" (join "\n  " $mistakes)) }}{{ end -}}
