apiVersion: v1
kind: ConfigMap
metadata: { name: query }
data: { version: pinned }
