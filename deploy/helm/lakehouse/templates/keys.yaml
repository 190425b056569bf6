{{- define "lakehouse.base64url" }}{{ . | replace "+" "-" | replace "/" "_" | replace "=" "" }}{{ end }}
{{- define "lakehouse.pemBody" }}{{ regexReplaceAll "-----[^-]+-----|\\s" . "" }}{{ end }}

{{- if not .Values.keys.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "lakehouse.keysSecret" .)).data }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "lakehouse.metadata" (list . "keys") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
# A rendering that can't see the cluster makes new keys. Applying those must fail, not lock the lake's secrets for good.
immutable: true
data:
{{- if $kept }}
  {{- toYaml $kept | nindent 2 }}
{{- else }}
  {{- $public := list }}
  {{- /* Helm tells an Ed25519 key's public half only in a certificate: the 32 bytes after this header. */}}
  {{- $header := b64dec "MCowBQYDK2VwAyEA" }}
  {{- range $name, $_ := .Files.Get "files/services.yaml" | fromYaml }}
  {{- $key := genPrivateKey "ed25519" }}
  {{- $certificate := include "lakehouse.pemBody" (genSelfSignedCertWithKey $name nil nil 1 $key).Cert | b64dec }}
  {{- $half := index (splitList $header $certificate) 1 | substr 0 32 }}
  {{- $public = append $public (printf "%s=%s" $name (include "lakehouse.base64url" (print $header $half | b64enc))) }}
  {{ $name }}-key: {{ include "lakehouse.base64url" (include "lakehouse.pemBody" $key) | b64enc }}
  {{- end }}
  public-keys: {{ join "," $public | b64enc }}
  plan-keys: {{ include "lakehouse.base64url" (randBytes 32) | b64enc }}
  secret-keys: {{ include "lakehouse.base64url" (randBytes 32) | b64enc }}
  admin-token: {{ print "lh_" (include "lakehouse.base64url" (randBytes 32)) | b64enc }}
{{- end }}
{{- end }}
