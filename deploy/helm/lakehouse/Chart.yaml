apiVersion: v2
name: lakehouse
description: A governed SQL warehouse on your own object storage
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
