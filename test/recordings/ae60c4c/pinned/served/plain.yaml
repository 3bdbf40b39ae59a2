apiVersion: v1
kind: ConfigMap
metadata: { name: plain }
data: { version: pinned }
